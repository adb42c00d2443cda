import * as z from "zod";
import { Style } from "../../../schema/theme.ts";
import { defineScript } from "../../agents/plugins/script.ts";
import { applyBrand } from "../templates/apply-brand.ts";
import {
  intactPictures,
  listSlot,
  materialOf,
  nodeSlot,
  noteFrom,
  report,
  selectedBrand,
  styleFor,
  WRITTEN,
} from "../templates/material.ts";
import { picturesNamedIn } from "../templates/named-pictures.ts";
import { buildDeck } from "./build.ts";

export const outlineToDeck = defineScript({
  id: "outline-to-deck",
  name: "Outline to deck",
  description: "Turn a Markdown outline or a document into slides that export as PPTX. It uses no model.",
  effects: { makes: "deck", capabilities: ["deck"] },
  input: z.strictObject({
    outline: nodeSlot(WRITTEN, "A note or a document: # for the title, ## for each slide"),
    pictures: listSlot(["image"], "The first goes on the cover, unless the outline places it", 100),
    style: Style.optional().describe("Without it, the request is read as a style brief"),
  }),
  matches: (request) => /\b(?:decks?|slides|presentation|powerpoint|pptx?)\b|幻灯片|演示文稿/i.test(request),
  async run(context, input) {
    const { canvas } = context;
    const outline = await noteFrom(context, input.outline, "outline");
    const note = canvas.nodes.get(outline);
    const given = materialOf(context, input.pictures, ["image"]);
    const named = materialOf(context, note ? picturesNamedIn(canvas, note).map(({ names: [id = ""] }) => id) : [], [
      "image",
    ]);
    const { intact, remarks } = await intactPictures(context, [...new Set([...given, ...named])]);
    const pictures = given.filter((node) => intact.includes(node)).map(({ id }) => id);
    const style = styleFor(context, input.style);
    const { result, summary } = await context.call(buildDeck, { outline, pictures, style });
    const brand = selectedBrand(context);
    if (brand) await context.call(applyBrand, { work: result.node, brand });
    return report(context, result.node, summary, remarks);
  },
});
