import type { Jobs } from "../../platform/workers/main.ts";

export default {
  module: import.meta.url,
  load: {
    renderMarkup: async () => (await import("./drawings.ts")).renderMarkup,
    renderFigure: async () => (await import("./drawings.ts")).renderFigure,
    renderCaption: async () => (await import("./drawings.ts")).renderCaption,
  },
} satisfies Jobs;
