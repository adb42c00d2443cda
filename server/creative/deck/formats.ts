import { deckSource } from "../../../projections/render/deck/deck.ts";
import { deckHolding, slidesIn } from "../../../projections/render/deck/members.ts";
import { defineFormat } from "../../agents/plugins/plugin.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { withShown } from "../files/parts.ts";
import jobs from "./jobs.ts";
export const pptx = defineFormat({
  name: "pptx",
  title: "PowerPoint",
  extension: "pptx",
  type: "application/vnd.openxmlformats-officedocument.presentationml.presentation",
  kinds: ["deck", "slide"],
  gather(canvas, node) {
    const others =
      node.kind === "deck"
        ? slidesIn(canvas, node.id).map((part) => part.node)
        : [deckHolding(canvas, node.id) ?? node];
    return { source: deckSource(canvas, node), parts: withShown(canvas, [node, ...others]) };
  },
  async write(deck, { files, signal }) {
    const paths = await pathsOf(
      files,
      deck.slides.flatMap(({ pictures }) => pictures),
    );
    return runInWorker(jobs, "writePptx", [deck, paths], signal);
  },
});
