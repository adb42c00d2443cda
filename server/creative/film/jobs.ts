import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  load: {
    drawOverlay: async () => (await import("./draw-overlay.ts")).drawOverlay,
    readScreenplay: async () => (await import("../../../projections/render/film/screenplay.ts")).readScreenplay,
    synthesize: async () => (await import("./synthesizer.ts")).synthesize,
  },
} satisfies Jobs;
