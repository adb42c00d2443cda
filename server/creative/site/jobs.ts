import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  load: {
    writeSite: async () => (await import("./files.ts")).writeSite,
    brokenLinks: async () => (await import("./links.ts")).brokenLinks,
    siteWarnings: async () => (await import("./links.ts")).siteWarnings,
    siteFiles: async () => (await import("./files.ts")).siteFiles,
  },
} satisfies Jobs;
