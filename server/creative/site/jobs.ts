import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  load: {
    writeSite: async () => (await import("./zip.ts")).writeSite,
    brokenLinks: async () => (await import("./links.ts")).brokenLinks,
    siteFiles: async () => (await import("./files.ts")).siteFiles,
  },
} satisfies Jobs;
