import * as z from "zod";
import { overlayOn } from "../../../projections/canvas/canvas.ts";
import { fold } from "../../../projections/canvas/fold.ts";
import { nodeIn } from "../../../projections/canvas/graph.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import {
  conflictsOf,
  conflictWarning,
  outlineSlideOf,
  Resolution,
  resolveConflict,
} from "../../../projections/render/deck/conflicts.ts";
import { toEvents } from "../../../projections/rules/decide.ts";
import { counted } from "../../../projections/values/excerpt.ts";
import { notFound, Refused } from "../../../schema/refusal.ts";
import { Id } from "../../../schema/values.ts";
import type { NodeCheck } from "../../agents/plugins/extensions.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { deckInUse } from "./edit.ts";

export const noConflicts: NodeCheck = {
  name: "deck-conflicts",
  kinds: ["deck"],
  run: (deck, { canvas }) =>
    conflictsOf(canvas, deck).map((conflict) => {
      const { code, detail, node = deck.id } = conflictWarning(canvas, deck, conflict);
      return { code, node, problem: detail };
    }),
};

export const resolveConflicts = defineTool({
  name: "resolve_conflicts",
  description: "Settle the conflicts that rebuilding left in a deck, by keeping the hand's side or the outline's.",
  family: "native",
  effects: ["writes"],
  needs: ["node.updated", "node.chosen"],
  input: z.strictObject({
    deck: Id.meta({ "x-kinds": ["deck"] }),
    keep: Resolution,
    about: z.array(Id).optional().describe("The nodes that their warnings name. By default all"),
  }),
  run({ deck: named, keep, about }, { canvas, run, newId }) {
    const deck = deckInUse(canvas, named);
    const chosen = conflictsOf(canvas, deck).filter((conflict) => {
      const nodes = [conflictWarning(canvas, deck, conflict).node, outlineSlideOf(canvas, conflict)?.id];
      return !about || about.some((id) => nodes.includes(id));
    });
    if (chosen.length === 0) throw new Refused(notFound(`"${nameOf(deck)}" has no such conflict.`));
    return {
      summary: `Kept the ${keep}'s side in ${counted(chosen.length, "conflict")}`,
      changes(base) {
        const now = overlayOn(base);
        return chosen.flatMap((conflict) => {
          const drafts = resolveConflict(now, nodeIn(now, deck.id), conflict, keep, newId);
          fold(toEvents({ id: "resolve", events: drafts }, now.seq, run.actor, ""), now);
          return drafts;
        });
      },
    };
  },
});
