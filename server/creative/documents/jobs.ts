import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  load: {
    convert: async () => (await import("./convert.ts")).convert,
  },
} satisfies Jobs;
