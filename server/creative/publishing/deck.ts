import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { type DeckSource, deckSource, isDesigned } from "../../../projections/render/deck/deck.ts";
import { VIEWPORT } from "../../../projections/render/deck/stylesheet.ts";
import type { Node } from "../../../schema/node.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { WarmBrowser } from "../browser/browser.ts";
import { photographSlides } from "../deck/designed/render.ts";
import { ORIGIN, slideFile } from "../deck/designed/slide-page.ts";
import { pdf, pptx } from "../deck/formats.ts";
import deckJobs from "../deck/jobs.ts";
import { slideJob } from "../deck/measure-deck.ts";
import jobs from "./jobs.ts";
import {
  exported,
  type MakeFile,
  type PublishedContents,
  type PublishingContext,
  textFile,
  type Work,
} from "./work.ts";

/** The paths of the fonts and pictures that a slide's document names. */
const NAMED_FILE = new RegExp(`(?<=${ORIGIN.replace(".", "\\.")}/)[\\w@./-]+`, "g");

async function build(deck: DeckSource, context: PublishingContext): Promise<PublishedContents> {
  const { signal } = context;
  const pages = await runInWorker(deckJobs, "pagesOf", [deck], signal);
  const documents = await runInWorker(jobs, "withoutComments", [pages.map(({ html }) => html)], signal);
  const files = new Map<string, MakeFile>();
  for (const path of new Set(documents.flatMap((html) => html.match(NAMED_FILE) ?? []))) {
    files.set(path, async () => {
      const { body, contentType } = await slideFile(`/${path}`, (await slideJob(deck, context)).paths);
      return { type: contentType, bytes: body };
    });
  }
  const parts = documents.map((html, index) => {
    const file = `slide-${index + 1}.html`;
    files.set(file, async () => textFile("text/html", html));
    return { file, title: `Slide ${index + 1}`, node: pages[index]?.node };
  });

  const hasBrowser = context.service(WarmBrowser).isInstalled;
  const formats = hasBrowser ? [pdf, pptx] : deck.slides.some(isDesigned) ? [] : [pptx];
  async function cover(): Promise<Uint8Array | undefined> {
    const first = { ...deck, slides: deck.slides.slice(0, 1) };
    const job = await slideJob(first, context);
    if (!first.slides.some(isDesigned))
      return (await runInWorker(deckJobs, "previewSlides", [first, [0], VIEWPORT, job.paths], signal)).get(0);
    return hasBrowser ? (await photographSlides(pages.slice(0, 1), job))[0]?.bytes : undefined;
  }
  return {
    parts,
    files,
    cover,
    downloads: formats.map((format) => exported(format, { ...deck, omitsNotes: true }, context)),
    warnings: pages.flatMap(({ warnings, node }) => warnings.map((warning) => ({ ...warning, node }))),
  };
}

export function deckWork(canvas: Canvas, node: Node): Work {
  const source = deckSource(canvas, node);
  return { kind: "deck", source, build: (context) => build(source, context) };
}
