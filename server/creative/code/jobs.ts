import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  load: {
    runCode: async () => (await import("./sandbox.ts")).runCode,
  },
} satisfies Jobs;
