import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  load: {
    writePptx: async () => (await import("./pptx/write.ts")).writePptx,
    slidesOf: async () => (await import("../../../projections/render/deck/compose.ts")).slidesOf,
    mendSlides: async () => (await import("../../../projections/render/deck/compose.ts")).mendSlides,
    slideProblems: async () => (await import("../../../projections/render/deck/compose.ts")).slideProblems,
    pagesOf: async () => (await import("./designed/documents.ts")).pagesOf,
    toDesigned: async () => (await import("../../../projections/render/deck/to-designed.ts")).toDesigned,
    previewDeck: async () => (await import("./preview.ts")).previewDeck,
  },
} satisfies Jobs;
