import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  load: {
    pack: async () => (await import("./zip.ts")).pack,
    unpack: async () => (await import("./zip.ts")).unpack,
  },
} satisfies Jobs;
