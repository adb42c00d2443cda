import * as z from "zod";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nodeIn, versions } from "../../../projections/canvas/graph.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { chosenFor } from "../../../projections/canvas/parts.ts";
import { isDesigned } from "../../../projections/render/deck/deck.ts";
import { headingOf } from "../../../projections/render/deck/fences.ts";
import { arrangeSlides, assertFewSlides, slidesIn } from "../../../projections/render/deck/members.ts";
import { linkPictures } from "../../../projections/render/deck/pictures.ts";
import { clip, counted } from "../../../projections/values/excerpt.ts";
import type { Draft } from "../../../schema/events.ts";
import type { Node } from "../../../schema/node.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { Style } from "../../../schema/theme.ts";
import { Id, Label, Text } from "../../../schema/values.ts";
import { defineTool, type ToolContext } from "../../agents/plugins/tool.ts";
import { Replacement, replaced } from "../../agents/tools/canvas/change.ts";
import { placeFor } from "../../agents/tools/canvas/place.ts";
import { createSlide, DECK_CARD, slideGrid } from "./create-slide.ts";

const SlideEdit = z
  .strictObject({
    slide: z
      .union([z.int().min(1), Id])
      .optional()
      .describe("Its id, or its number before this call. Leave out to add one"),
    text: Text.optional().describe("All of it: HTML for 1280 × 720, or Markdown that begins with ## Title"),
    replace: z.array(Replacement).optional().describe("Passages to change, each found exactly once"),
    at: z.int().min(1).optional().describe("The number to move it to. A new slide goes last by default"),
    remove: z.boolean().optional(),
  })
  .refine(
    ({ slide, text }) => slide !== undefined || text !== undefined,
    "needs a slide to change, or the text of a new one",
  );

const Edits = z.strictObject({
  deck: Id.optional().meta({ description: "Leave out to make a new deck", "x-kinds": ["deck"] }),
  slides: z.array(SlideEdit).max(300).default([]).describe("Applied in order"),
  title: Label.optional(),
  css: Text.optional().describe("Shared by all designed slides"),
  replaceInCss: z.array(Replacement).optional(),
  footer: Label.optional(),
  style: Style.optional(),
});
type Edits = z.infer<typeof Edits>;

interface EditedSlide {
  node: string;
  role?: string;
  title: string;
  text: string;
  /** Absent for a new slide. */
  before?: Node;
}

/** The title that a text gives itself, for the card and for lists. */
const titleIn = (text: string): string =>
  isDesigned({ text }) ? headingOf(text) : clip(text.match(/^\s*#{1,2}[ \t]+(.+)/)?.[1]?.trim() ?? "", 200);

function withText(slide: EditedSlide, text: string): EditedSlide {
  const title = titleIn(text);
  return { ...slide, text, title: title && title !== titleIn(slide.text) ? title : slide.title };
}

function editedSlides(
  canvas: Canvas,
  deck: Node | undefined,
  edits: Edits["slides"],
  { id }: ToolContext,
): EditedSlide[] {
  const before = (deck ? slidesIn(canvas, deck.id) : []).map(
    ({ node, edge }): EditedSlide => ({
      node: node.id,
      role: edge.role,
      title: node.title,
      text: node.text,
      before: node,
    }),
  );
  const slides = [...before];
  for (const [index, { slide: name, text, replace = [], at, remove }] of edits.entries()) {
    const ids = typeof name === "string" ? versions(canvas, name).map(({ id }) => id) : [before[(name ?? 0) - 1]?.node];
    const place = name === undefined ? slides.length : slides.findIndex(({ node }) => ids.includes(node));
    if (place < 0)
      throw new Refused(
        invalid(
          `slides.${index}: the deck has no slide ${JSON.stringify(name)}. It had ${counted(before.length, "slide")}.`,
        ),
      );
    const [slide = { node: id(`slide ${index}`), title: "", text: "" }] = slides.splice(place, 1);
    const written = replace.reduce((now, one) => replaced(now, one, `slides.${index}.replace`), text ?? slide.text);
    if (!remove)
      slides.splice(at === undefined ? place : at - 1, 0, written === slide.text ? slide : withText(slide, written));
  }
  if (slides.length === 0 && (before.length > 0 || !deck))
    throw new Refused(invalid("slides: a deck needs at least one."));
  assertFewSlides(slides.length);
  return slides;
}

function draftEdits(canvas: Canvas, id: string, edits: Edits, context: ToolContext): Draft[] {
  const { newId, run } = context;
  const deck = edits.deck === undefined ? undefined : nodeIn(canvas, id);
  const slides = editedSlides(canvas, deck, edits.slides, context);
  const { title, footer, style, replaceInCss } = edits;
  const css =
    replaceInCss?.reduce((now, one) => replaced(now, one, "replaceInCss"), edits.css ?? `${deck?.params?.css ?? ""}`) ??
    edits.css;
  const settings = Object.entries({ css, footer, style }).filter(([, value]) => value !== undefined);
  const fields = {
    ...(title !== undefined && { title }),
    ...(settings.length > 0 && { params: { ...deck?.params, ...Object.fromEntries(settings) } }),
  };
  const card = deck ?? { ...placeFor(canvas, run, DECK_CARD, []), ...DECK_CARD };
  const added = slides.filter(({ before }) => !before);
  const boxOf = slideGrid(canvas, card, added.length);
  const own: Draft = deck
    ? { type: "node.updated", data: { id, ...fields } }
    : { type: "node.created", data: { id, kind: "deck", ...card, title: slides[0]?.title, ...fields } };
  return [
    ...(deck && Object.keys(fields).length === 0 ? [] : [own]),
    ...slides.flatMap((slide): Draft[] => {
      const { node, title, text, before } = slide;
      if (!before) return createSlide(canvas, node, { title, text, pictures: [] }, boxOf(added.indexOf(slide)), newId);
      if (text === before.text) return [];
      return [
        { type: "node.updated", data: { id: node, title, text } },
        ...linkPictures(canvas, { id: node, text }, newId),
      ];
    }),
    ...arrangeSlides(canvas, id, slides, newId),
  ];
}

/** The version of a deck that is in use. */
export function deckInUse(canvas: Canvas, id: string): Node {
  const node = chosenFor(canvas, nodeIn(canvas, id));
  if (node.kind !== "deck") throw new Refused(invalid(`deck: "${nameOf(node)}" is a ${node.kind} node.`));
  return node;
}

export const editDeck = defineTool({
  name: "edit_deck",
  description:
    "Make a deck, or change one in place: add, rewrite, patch, move or remove slides, and set its shared CSS and footer. Returns its slides in order. See the skill deck-building.",
  family: "native",
  effects: ["writes"],
  needs: ["node.created", "node.updated", "edge.created"],
  input: Edits,
  run(edits, context) {
    const deck = edits.deck === undefined ? undefined : deckInUse(context.canvas, edits.deck);
    const id = deck?.id ?? context.id("deck");
    const slides = editedSlides(context.canvas, deck, edits.slides, context);
    const name = edits.title ?? (deck ? nameOf(deck) : slides[0]?.title);
    return {
      summary: `${deck ? "Edited" : "Made"} "${clip(name ?? "", 120)}". It has ${counted(slides.length, "slide")}.`,
      result: { node: id, slides: slides.map(({ node, title }) => [node, clip(title, 60)]) },
      changes: (canvas) => draftEdits(canvas, id, edits, context),
    };
  },
});
