import sharp from "sharp";
import { deckSource, isDesigned } from "../../../projections/render/deck/deck.ts";
import { layoutWarnings } from "../../../projections/render/deck/document.ts";
import type { NodeCheck, Previewer } from "../../agents/plugins/extensions.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { contactSheet } from "../images/contact-sheet.ts";
import { photographSlides } from "./designed/render.ts";
import jobs from "./jobs.ts";
import { measureDeck, slideJob } from "./measure-deck.ts";

export const slidesFit: NodeCheck = {
  name: "slides-fit",
  kinds: ["deck", "slide"],
  async run(node, context) {
    const deck = deckSource(context.canvas, node);
    if (deck.slides.length === 0) return [{ node: node.id, problem: "The deck has no slides." }];
    const laid = await runInWorker(jobs, "slideProblems", [deck], context.signal);
    const { warnings = [] } = deck.slides.some(isDesigned)
      ? await measureDeck(deck, await slideJob(deck, context), false)
      : {};
    return deck.slides.flatMap((slide, index) => {
      const found = isDesigned(slide)
        ? warnings.filter((warning) => warning.node === slide.id)
        : layoutWarnings({ problems: laid[index] ?? [] });
      return found.map(({ code, detail }) => ({ node: slide.id ?? node.id, code, problem: detail }));
    });
  },
};

const MOST_SHEETS = 8;

export const slidePreviews: Previewer = {
  name: "slides",
  kinds: ["deck", "slide"],
  async run(node, context) {
    const deck = deckSource(context.canvas, node);
    if (deck.slides.length === 0) return [];
    const job = await slideJob(deck, context);
    if (!deck.slides.some(isDesigned)) {
      const bytes = await runInWorker(jobs, "previewDeck", [deck, job.paths], context.signal);
      return [{ bytes, caption: "The slides, in rows from the top left." }];
    }
    const shots = await photographSlides(await runInWorker(jobs, "pagesOf", [deck], context.signal), job);
    // Four slides to a picture stay readable. A long deck gets more to each, and one slide gets all of it.
    const columns = shots.length === 1 ? 1 : Math.max(2, Math.ceil(Math.sqrt(shots.length / MOST_SHEETS)));
    const width = Math.min(1280, Math.floor(1600 / columns));
    const size = { width, height: Math.round((width * 9) / 16) };
    const previews = [];
    for (let first = 0; first < shots.length; first += columns ** 2) {
      const some = shots.slice(first, first + columns ** 2);
      const tiles = some.map(({ bytes }) =>
        (bytes ? sharp(bytes).resize(size) : sharp({ create: { ...size, channels: 3, background: "#777777" } }))
          .png()
          .toBuffer(),
      );
      const remarks = some.flatMap(({ warnings }, index) =>
        warnings.map(({ detail }) => `Slide ${first + index + 1}: ${detail}`),
      );
      const caption =
        columns === 1 ? "The slide." : `Slides ${first + 1} to ${first + some.length}, in rows from the top left.`;
      previews.push({
        bytes: await contactSheet(await Promise.all(tiles), size, columns),
        caption: [caption, ...remarks].join(" "),
      });
    }
    return previews;
  },
};
