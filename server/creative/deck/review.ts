import { deckSource } from "../../../projections/render/deck/deck.ts";
import { slidesIn } from "../../../projections/render/deck/members.ts";
import type { NodeCheck, Previewer } from "../../agents/plugins/extensions.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import jobs from "./jobs.ts";

export const slidesFit: NodeCheck = {
  name: "slides-fit",
  kinds: ["deck", "slide"],
  async run(node, { canvas, signal }) {
    const slides = node.kind === "deck" ? slidesIn(canvas, node.id).map((part) => part.node) : [node];
    if (slides.length === 0) return [{ node: node.id, problem: "The deck has no slides." }];
    const problems = await runInWorker(jobs, "slideProblems", [deckSource(canvas, node)], signal);
    return slides.flatMap(({ id }, index) => (problems[index] ?? []).map((problem) => ({ node: id, problem })));
  },
};

export const slidePreviews: Previewer = {
  name: "slides",
  kinds: ["deck", "slide"],
  async run(node, { canvas, files, signal }) {
    const deck = deckSource(canvas, node);
    if (deck.slides.length === 0) return [];
    const paths = await pathsOf(
      files,
      deck.slides.flatMap(({ pictures }) => pictures),
    );
    const bytes = await runInWorker(jobs, "previewDeck", [deck, paths], signal);
    return [{ bytes, caption: "The slides, in rows from the top left." }];
  },
};
