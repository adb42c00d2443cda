import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  load: {
    readScreenplay: async () => (await import("../../../projections/render/film/screenplay.ts")).readScreenplay,
  },
} satisfies Jobs;
