import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import { deckSource } from "../../../projections/render/deck/deck.ts";
import { slidesIn } from "../../../projections/render/deck/members.ts";
import { voiceProblems } from "../../../projections/render/film/cut.ts";
import { picturesIn, siteSource } from "../../../projections/render/site/site.ts";
import type { Node } from "../../../schema/node.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { adviceOn, findProgram } from "../../platform/programs.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { SAMPLE, sampleFrames } from "../film/encode-cut.ts";
import { inWorkFolder } from "../film/ffmpeg.ts";
import { contactSheet } from "../images/contact-sheet.ts";
import type { Screenshot } from "../site/browser.ts";
import type { BrokenLink } from "../site/links.ts";

/** What code can find wrong with a deck, a site or a film, and what each looks like to a critic. */

async function inBrowser(page: Node, { canvas, files, settings, signal }: ToolContext): Promise<Screenshot[]> {
  const site = siteSource(canvas, page);
  const browser = findProgram("Chromium", settings.env);
  const subject = { site, page: page.id, paths: await pathsOf(files, picturesIn(site.pages)) };
  return browser ? runInWorker("screenshots", [subject, ["desktop", "phone"], browser], signal, 180) : [];
}

async function findingsOf(node: Node, context: ToolContext): Promise<BrokenLink[]> {
  const { canvas, signal } = context;
  if (node.kind === "video") return voiceProblems(canvas, node);
  if (node.kind === "page") return runInWorker("brokenLinks", [siteSource(canvas, node)], signal);
  if (node.kind !== "deck" && node.kind !== "slide") return [];
  const slides = node.kind === "deck" ? slidesIn(canvas, node.id).map((part) => part.node) : [node];
  if (slides.length === 0) return [{ node: node.id, problem: "The deck has no slides." }];
  const problems = await runInWorker("slideProblems", [deckSource(canvas, node)], signal);
  return slides.flatMap(({ id }, index) => (problems[index] ?? []).map((problem) => ({ node: id, problem })));
}

/** A problem in one of the node's parts names that part. */
export async function problemsOf(node: Node, context: ToolContext): Promise<string[]> {
  const findings = await findingsOf(node, context);
  return findings.map(({ node: id, problem }) =>
    id === node.id ? problem : `"${nameOf(context.node(id))}" (${id}): ${problem}`,
  );
}

export interface Preview {
  hash: string;
  /** What the picture is of, and what was noticed in taking it. */
  caption: string;
}

/** Pictures of a node that is not one itself. There are none if the program that takes them is missing. */
export async function previewsOf(node: Node, context: ToolContext): Promise<Preview[]> {
  const { canvas, files, settings, signal } = context;
  const keep = async (bytes: Uint8Array, caption: string): Promise<Preview> => ({
    hash: (await context.saveAsset(bytes)).hash,
    caption,
  });
  const asset = assetOf(canvas, node);
  if (node.kind === "page") {
    const shots = await inBrowser(node, context);
    return Promise.all(
      shots.map(({ bytes, device, problems }) => keep(bytes, [`The page at ${device} width.`, ...problems].join(" "))),
    );
  }
  if (node.kind === "deck" || node.kind === "slide") {
    const deck = deckSource(canvas, node);
    const paths = await pathsOf(
      files,
      deck.slides.flatMap(({ pictures }) => pictures),
    );
    return deck.slides.length > 0
      ? [await keep(await runInWorker("previewDeck", [deck, paths], signal), "The slides, in rows from the top left.")]
      : [];
  }
  if (node.kind !== "video" || !asset || adviceOn(["ffmpeg", "ffprobe"], settings.env)) return [];
  const video = { path: await files.pathOf(asset.hash), name: nameOf(node) };
  const frames = await inWorkFolder({ env: settings.env, signal }, (bench) => sampleFrames(video, 9, bench));
  return [
    await keep(await contactSheet(frames, SAMPLE, 3), "Nine frames at even intervals, in rows from the top left."),
  ];
}
