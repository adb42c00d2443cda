/** The heavy work, by name. Each job loads its libraries on first use, and takes and gives plain data. */
export const JOBS = {
  pptx: async () => (await import("../../creative/deck/pptx/write.ts")).writePptx,
  site: async () => (await import("../../creative/site/files.ts")).writeSite,
  brokenLinks: async () => (await import("../../creative/site/links.ts")).brokenLinks,
  readDocument: async () => (await import("../../creative/documents/convert.ts")).readDocument,
  readPage: async () => (await import("../../creative/documents/convert.ts")).readPage,
  slidesOf: async () => (await import("../../../projections/render/deck/compose.ts")).slidesOf,
  mendSlides: async () => (await import("../../../projections/render/deck/compose.ts")).mendSlides,
  slideProblems: async () => (await import("../../../projections/render/deck/compose.ts")).slideProblems,
  readScript: async () => (await import("../../../projections/render/film/screenplay.ts")).readScreenplay,
  previewDeck: async () => (await import("../../creative/deck/preview.ts")).previewDeck,
  renderMarkup: async () => (await import("../../creative/images/drawings.ts")).renderMarkup,
  renderFigure: async () => (await import("../../creative/images/drawings.ts")).renderFigure,
  renderLettering: async () => (await import("../../creative/images/drawings.ts")).renderCaption,
  screenshots: async () => (await import("../../creative/site/browser.ts")).screenshots,
  runCode: async () => (await import("../../creative/code/sandbox.ts")).runCode,
};

export type JobName = keyof typeof JOBS;
export type Job<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
