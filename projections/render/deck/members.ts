import type { Node } from "../../../schema/node.ts";
import type { Canvas } from "../../canvas/canvas.ts";
import { edgesOf, nodesOf, versions } from "../../canvas/graph.ts";
import { chosenFor, type Part, partsHeld } from "../../canvas/parts.ts";

/** A deck groups its slides in order. One that a person linked to it in any other way counts too. */
export const slidesIn = (canvas: Canvas, deck: string): Part[] =>
  partsHeld(canvas, deck, ({ from, to }) => nodesOf(canvas, [from, to]).some(({ kind }) => kind === "slide"));

export function deckHolding(canvas: Canvas, slide: string): Node | undefined {
  const neighbours = versions(canvas, slide).flatMap(({ id }) =>
    edgesOf(canvas, id).flatMap(({ from, to }) => [from, to]),
  );
  const deck = nodesOf(canvas, neighbours).findLast(({ kind }) => kind === "deck");
  return deck && chosenFor(canvas, deck);
}
