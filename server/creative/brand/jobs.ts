import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  load: {
    readTemplateFile: async () => (await import("./read-files.ts")).readTemplateFile,
    readFontFile: async () => (await import("./read-files.ts")).readFontFile,
  },
} satisfies Jobs;
