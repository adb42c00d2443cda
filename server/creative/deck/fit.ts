import * as z from "zod";
import { connect, obstaclesOn, select } from "../../../projections/editing/commands.ts";
import { deckSource } from "../../../projections/render/deck/deck.ts";
import { deckHolding, slidesIn } from "../../../projections/render/deck/members.ts";
import { counted } from "../../../projections/values/excerpt.ts";
import { freeSpot } from "../../../projections/values/geometry.ts";
import type { Draft } from "../../../schema/events.ts";
import { conflict, Refused } from "../../../schema/refusal.ts";
import { Id } from "../../../schema/values.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { createSlide } from "./create-slide.ts";
import jobs from "./jobs.ts";

export const fitSlides = defineTool({
  name: "fit_slides",
  description:
    "Repair overflow in a deck or a slide, by spreading each overfull slide over several. The old slide stays as a version.",
  family: "recovery",
  effects: ["writes"],
  input: z.strictObject({ work: Id.meta({ description: "A deck or a slide", "x-kinds": ["deck", "slide"] }) }),
  async run({ work }, { canvas, node: find, signal, readAt, id, newId }) {
    const asked = find(work);
    const source = deckSource(canvas, asked);
    const slides = asked.kind === "deck" ? slidesIn(canvas, work).map(({ node }) => node) : [asked];
    const mended = await runInWorker(jobs, "mendSlides", [source], signal);
    const repairs = slides
      .map((slide, index) => ({ slide, parts: mended[index] ?? [] }))
      .filter(({ slide, parts }) => parts.length > 0 && !slide.lockedBy);
    const idsFor = (slide: string): string[] =>
      repairs.find((repair) => repair.slide.id === slide)?.parts.map((_, index) => id(`${slide} ${index}`)) ?? [];
    return {
      summary:
        repairs.length > 0
          ? `Spread ${counted(repairs.length, "slide")} over ${repairs.flatMap(({ parts }) => parts).length}`
          : "No slide could be improved by splitting it",
      result: { slides: repairs.flatMap(({ slide }) => idsFor(slide.id)) },
      changes(now) {
        const taken = obstaclesOn(now);
        const creations = repairs.flatMap(({ slide, parts }) => {
          if ((now.nodes.get(slide.id)?.revisedAt ?? Infinity) > readAt)
            throw new Refused(conflict(`The slide "${slide.title}" has just changed. Try again.`));
          const ids = idsFor(slide.id);
          const [first = ""] = ids;
          const created = parts.flatMap((part, index) => {
            const box = { ...freeSpot(taken, slide), width: slide.width, height: slide.height };
            taken.push(box);
            return createSlide(now, ids[index] ?? "", part, box, newId, { replaced: index === 0 ? slide : undefined });
          });
          const chosen: Draft = { type: "node.chosen", data: { id: first, choice: "selected" } };
          return [
            ...created,
            connect(newId(), slide.id, first, "lineage"),
            ...select(now, slide.id).slice(0, -1),
            chosen,
          ];
        });
        const deck = asked.kind === "deck" ? asked : deckHolding(now, work);
        if (!deck || repairs.length === 0) return creations;
        let order = 0;
        const ordering = slidesIn(now, deck.id).flatMap(({ edge, node }): Draft[] => [
          { type: "edge.updated", data: { id: edge.id, order: order++ } },
          ...idsFor(node.id)
            .slice(1)
            .map((next) =>
              connect(newId(), deck.id, next, "grouping", { order: order++, ...(edge.role && { role: edge.role }) }),
            ),
        ]);
        return [...creations, ...ordering];
      },
    };
  },
});
