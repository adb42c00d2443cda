import { brandFiles } from "../../../projections/canvas/brand.ts";
import type { DeckSource } from "../../../projections/render/deck/deck.ts";
import { themeOf } from "../../../projections/render/design/theme.ts";
import type { ExportContext } from "../../agents/plugins/extensions.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { WarmBrowser } from "../browser/browser.ts";
import { measureSlides } from "./designed/render.ts";
import type { SlideJob } from "./designed/slide-page.ts";
import jobs from "./jobs.ts";

/** The server's browser and the deck's files, for a tool or an export. */
export async function slideJob(
  { slides, style }: DeckSource,
  { files, signal, service }: Pick<ExportContext, "files" | "signal" | "service">,
): Promise<SlideJob> {
  return {
    browser: service(WarmBrowser),
    signal,
    paths: await pathsOf(files, [
      ...slides.flatMap(({ pictures }) => pictures),
      ...brandFiles(style.brand).map((hash) => ({ hash })),
    ]),
  };
}

/** The shapes of the deck's designed slides, and the warnings of all its slides. */
export async function measureDeck(
  deck: DeckSource,
  job: SlideJob,
  withCaptures = true,
): ReturnType<typeof measureSlides> {
  const pages = await runInWorker(jobs, "pagesOf", [deck, true], job.signal);
  return measureSlides(pages, themeOf(deck.style), job, withCaptures);
}
