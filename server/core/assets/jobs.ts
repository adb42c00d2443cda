import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  load: { heicToJpeg: async () => (await import("./heic.ts")).heicToJpeg },
} satisfies Jobs;
