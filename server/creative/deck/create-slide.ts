import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { inputsOf } from "../../../projections/canvas/graph.ts";
import { predecessorsOf } from "../../../projections/canvas/threads.ts";
import { type NewId, obstaclesOn } from "../../../projections/editing/commands.ts";
import { edgeCreationOf } from "../../../projections/editing/drafts.ts";
import type { SlideSource } from "../../../projections/render/deck/deck.ts";
import { linkedPictures, linkPictures, picturesByName } from "../../../projections/render/deck/pictures.ts";
import { type Box, freeSpot } from "../../../projections/values/geometry.ts";
import type { Draft } from "../../../schema/events.ts";
import type { Node } from "../../../schema/node.ts";

const SLIDE_CARD = { width: 400, height: 225 };
export const DECK_CARD = { width: 520, height: 440 };
const PER_ROW = 4;
const GAP = 48;
const MOST_PREDECESSORS = 100;

/** Gives the boxes for that many new slides, in rows beside their deck. */
export function slideGrid(canvas: Canvas, deck: Box, count: number): (index: number) => Box {
  const [across, down] = [SLIDE_CARD.width + GAP, SLIDE_CARD.height + GAP + 16];
  const { x, y } = freeSpot(obstaclesOn(canvas), {
    x: deck.x + deck.width + 2 * GAP,
    y: deck.y,
    width: Math.min(PER_ROW, count) * across,
    height: Math.ceil(count / PER_ROW) * down,
  });
  return (index) => ({ ...SLIDE_CARD, x: x + (index % PER_ROW) * across, y: y + Math.floor(index / PER_ROW) * down });
}

/** The inputs that a person linked to a slide, as against the pictures that its text names. */
function linkedByHand(canvas: Canvas, slide: Node) {
  const named = [...picturesByName(canvas, slide.text, linkedPictures(canvas, slide.id)).keys()];
  return inputsOf(canvas, slide.id).filter(
    ({ from, relation, role }) =>
      relation === "reference" &&
      role !== "picture" &&
      canvas.nodes.get(from)?.kind !== "deck" &&
      !named.some(({ names }) => names[0] === from),
  );
}

/** A slide, linked to the pictures that it names. It keeps the colour, parameters and other links of `like`, and the comments of `replaced`. */
export function createSlide(
  canvas: Canvas,
  id: string,
  { title, text, layout, pictures }: SlideSource,
  box: Box,
  newId: NewId,
  { like, built, replaced = like }: { like?: Node; built?: string; replaced?: Node } = {},
): Draft[] {
  const { layout: _layout, built: _built, from: _from, follows: _follows, ...kept } = like?.params ?? {};
  const follows = replaced && [replaced.id, ...predecessorsOf(replaced)].slice(0, MOST_PREDECESSORS);
  const params = { ...kept, ...(layout && { layout }), ...(built && { built }), ...(follows && { follows }) };
  const known = [...(like ? linkedPictures(canvas, like.id) : []), ...pictures];
  return [
    {
      type: "node.created",
      data: { id, kind: "slide", ...box, title, text, params, ...(like?.color && { color: like.color }) },
    },
    ...linkPictures(canvas, { id, text }, newId, known),
    ...(like ? linkedByHand(canvas, like) : []).map(
      (edge): Draft => ({ type: "edge.created", data: { ...edgeCreationOf(edge), id: newId(), to: id } }),
    ),
  ];
}
