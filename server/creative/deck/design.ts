import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { connect, obstaclesOn, select } from "../../../projections/editing/commands.ts";
import { deckSource } from "../../../projections/render/deck/deck.ts";
import { freeSpot } from "../../../projections/values/geometry.ts";
import { conflict, invalid, Refused } from "../../../schema/refusal.ts";
import { Id } from "../../../schema/values.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { createSlide } from "./create-slide.ts";
import jobs from "./jobs.ts";

export const designSlide = defineTool({
  name: "design_slide",
  description:
    "Turn a Markdown slide into HTML that looks the same, to be designed freely. The old slide stays as a version.",
  family: "native",
  effects: ["writes"],
  input: z.strictObject({ slide: Id.meta({ "x-kinds": ["slide"] }) }),
  async run(input, { canvas, node, signal, readAt, id, newId }) {
    const slide = node(input.slide);
    const deck = deckSource(canvas, slide);
    const [source] = deck.slides;
    if (slide.kind !== "slide" || !source)
      throw new Refused(invalid(`"${nameOf(slide)}" is a deck. Name one of its slides.`));
    const designed = await runInWorker(jobs, "toDesigned", [source, deck.style], signal);
    const made = id("designed");
    return {
      summary: `Made a designed version of "${nameOf(slide)}"`,
      result: { node: made },
      changes(now) {
        if ((now.nodes.get(slide.id)?.revisedAt ?? Infinity) > readAt)
          throw new Refused(conflict(`The slide "${slide.title}" has just changed. Try again.`));
        const box = { ...freeSpot(obstaclesOn(now), slide), width: slide.width, height: slide.height };
        return [
          ...createSlide(now, made, designed, box, newId),
          connect(newId(), slide.id, made, "lineage"),
          ...select(now, slide.id).slice(0, -1),
          { type: "node.chosen", data: { id: made, choice: "selected" } },
        ];
      },
    };
  },
});
