import type { Draft } from "../../../schema/events.ts";
import type { Node } from "../../../schema/node.ts";
import { Refused, tooLarge } from "../../../schema/refusal.ts";
import type { Canvas } from "../../canvas/canvas.ts";
import { edgesOf, nodesOf, versions } from "../../canvas/graph.ts";
import { chosenFor, type Part, partsHeld } from "../../canvas/parts.ts";
import { connect, type NewId } from "../../editing/commands.ts";
import { deleteEdge } from "../../editing/drafts.ts";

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

/** Makes these the deck's slides, in this order. A version that had only its parent's edges gets its own. */
export function arrangeSlides(
  canvas: Canvas,
  deck: string,
  slides: { node: string; role?: string }[],
  newId: NewId,
): Draft[] {
  const own = slidesIn(canvas, deck).filter(({ edge }) => edge.from === deck || edge.to === deck);
  const edges = new Map(own.map(({ node, edge }) => [node.id, edge]));
  const removed = own.filter(({ node }) => !slides.some((slide) => slide.node === node.id));
  return [
    ...removed.map(({ edge }) => deleteEdge(edge.id)),
    ...slides.flatMap(({ node, role }, order): Draft[] => {
      const edge = edges.get(node);
      if (!edge) return [connect(newId(), deck, node, "grouping", { order, ...(role && { role }) })];
      return edge.order === order ? [] : [{ type: "edge.updated", data: { id: edge.id, order } }];
    }),
  ];
}

const MOST_SLIDES = 300;

export function assertFewSlides(count: number): void {
  if (count > MOST_SLIDES)
    throw new Refused(tooLarge(`A deck has at most ${MOST_SLIDES} slides, and this would have ${count}.`));
}
