import * as z from "zod";
import { sha256 } from "../../../events/chain.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { versions } from "../../../projections/canvas/graph.ts";
import { pictureOf } from "../../../projections/canvas/parts.ts";
import { connect } from "../../../projections/editing/commands.ts";
import type { SlideSource } from "../../../projections/render/deck/deck.ts";
import { slidesIn } from "../../../projections/render/deck/members.ts";
import { counted } from "../../../projections/values/excerpt.ts";
import { type Box, freeSpot } from "../../../projections/values/geometry.ts";
import type { Draft } from "../../../schema/events.ts";
import type { Node } from "../../../schema/node.ts";
import { Style } from "../../../schema/theme.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { defineMaker } from "../makers/define.ts";
import { picturesNamedIn } from "../templates/named-pictures.ts";
import jobs from "./jobs.ts";

export const SLIDE_CARD = { width: 400, height: 225 };
const PER_ROW = 4;
const GAP = 48;

const fingerprintOf = (slide: SlideSource): string => sha256(JSON.stringify(slide)).slice(0, 16);

/** `from` names the part of the outline that the slide stands for. The pieces of a split slide share it. */
export function createSlide(
  canvas: Canvas,
  id: string,
  slide: SlideSource,
  box: Box,
  newId: () => string,
  from: unknown = fingerprintOf(slide),
): Draft[] {
  const { title, text, layout, pictures } = slide;
  const shown = pictures.flatMap(({ names: [node = ""] }) => (canvas.nodes.has(node) ? node : []));
  return [
    {
      type: "node.created",
      data: {
        id,
        kind: "slide",
        ...box,
        title,
        text,
        params: { ...(layout && { layout }), from },
      },
    },
    ...shown.map((picture, order) => connect(newId(), picture, id, "reference", { role: "picture", order })),
  ];
}

/** Takes from `spare` the slide that was made of this one, or all the pieces that it has been split into. */
function takeMadeOf(slide: SlideSource, spare: Node[]): Node[] {
  const from = fingerprintOf(slide);
  const start = spare.findIndex(({ params }) => params?.from === from);
  if (start < 0) return [];
  const isPiece = (node?: Node): boolean => node?.params?.from === from && node.provenance.tool === "fit_slides";
  let count = 1;
  while (isPiece(spare[start]) && isPiece(spare[start + count])) count++;
  return spare.splice(start, count);
}

export const buildDeck = defineMaker({
  name: "build_deck",
  description:
    "Turn a Markdown outline into a deck of slide nodes that fit. See the skill deck-building for the syntax.",
  family: "native",
  kind: "deck",
  slots: {
    outline: { kinds: ["text"], about: "A note: # for the title, ## for each slide", required: true },
    pictures: {
      kinds: ["image"],
      about: "Pictures that the outline does not place. The first goes on the cover",
      most: 100,
    },
  },
  settings: z.object({ style: Style.optional() }),
  prepare({ style = {} }, inputs, { canvas }) {
    const outline = inputs.need("outline");
    const extra = inputs.list("pictures").flatMap((node) => pictureOf(canvas, node) ?? []);
    const name = outline.title || canvas.project.name;
    return {
      title: name,
      job: { text: outline.text, name, named: picturesNamedIn(canvas, outline), extra, style },
      size: { width: 520, height: 440 },
    };
  },
  async make({ text, name, named, extra, style }, { signal, id, newId }) {
    const deck = await runInWorker(jobs, "slidesOf", [text, name, named, extra, style], signal);
    return {
      fields: { title: deck.title },
      facts: { style: deck.style },
      remark: `It has ${counted(deck.slides.length, "slide")}.`,
      more(canvas, card) {
        // A slide whose part of the outline is unchanged is kept from the last version, with any edits made to it since.
        const earlier = versions(canvas, card.id)
          .filter((version) => version.id !== card.id && version.status === "ready")
          .at(-1);
        const spare = earlier ? slidesIn(canvas, earlier.id).map(({ node }) => node) : [];
        const slides = deck.slides.flatMap((slide): { slide: SlideSource; kept?: Node }[] => {
          const made = takeMadeOf(slide, spare);
          return made.length > 0 ? made.map((kept) => ({ slide, kept })) : [{ slide }];
        });
        const across = SLIDE_CARD.width + GAP;
        const down = SLIDE_CARD.height + GAP + 16;
        const fresh = slides.filter(({ kept }) => !kept).length;
        const block = {
          x: card.x + card.width + 2 * GAP,
          y: card.y,
          width: Math.min(PER_ROW, fresh) * across,
          height: Math.ceil(fresh / PER_ROW) * down,
        };
        const { x, y } = freeSpot(canvas.nodes.values(), block);
        let placed = 0;
        return slides.flatMap(({ slide, kept }, order) => {
          const node = kept?.id ?? id(`slide ${order}`);
          const box = { ...SLIDE_CARD, x: x + (placed % PER_ROW) * across, y: y + Math.floor(placed / PER_ROW) * down };
          if (!kept) placed++;
          return [
            ...(kept ? [] : createSlide(canvas, node, slide, box, newId)),
            connect(newId(), card.id, node, "grouping", { order }),
          ];
        });
      },
    };
  },
});
