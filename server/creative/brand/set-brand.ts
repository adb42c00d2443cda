import * as z from "zod";
import { readBrand } from "../../../projections/canvas/brand.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { brandFields, brandNode } from "../../../projections/editing/branding.ts";
import { SHIPPED_FAMILIES } from "../../../projections/render/design/fonts.ts";
import { Brand, FontFamily, MOST_FONT_FILES } from "../../../schema/brand.ts";
import { BRAND_CARD } from "../../../schema/node.ts";
import { Id, Label, Note } from "../../../schema/values.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { placeFor } from "../../agents/tools/canvas/place.ts";
import { fontFrom, logoFrom, templateFrom } from "./sources.ts";

const FontChoice = z.union([FontFamily, z.array(Id).min(1).max(MOST_FONT_FILES)]);

export const setBrand = defineTool({
  name: "set_brand",
  description: "Make a brand, or change the given fields of one, which restyles all that uses it.",
  family: "native",
  effects: ["writes"],
  input: z.strictObject({
    brand: Id.optional().meta({ description: "The brand to change", "x-kinds": ["text"] }),
    name: Label.optional(),
    voice: Note.optional().describe("A few lines on how the brand writes"),
    template: Id.nullish().meta({
      description: "A PPTX or POTX, for its masters, colours and fonts",
      "x-kinds": ["file"],
    }),
    logo: Id.nullish().meta({ "x-kinds": ["image"] }),
    headings: FontChoice.optional().describe(`Font file nodes, or a name. These ship: ${SHIPPED_FAMILIES.join(", ")}`),
    body: FontChoice.optional(),
    ...Brand.pick({ direction: true, background: true, ink: true, accents: true, footer: true }).shape,
  }),
  targets: ({ brand }) => (brand ? [brand] : []),
  async run({ brand: existing, name, voice, template, logo, headings, body, ...plain }, context) {
    if (existing) brandNode(context.canvas, existing);
    const imported = template ? await templateFrom(template, context) : undefined;
    const changed: Brand = {
      ...imported?.brand,
      ...(template === null && { template: undefined }),
      ...plain,
      ...(logo !== undefined && { logo: logo === null ? undefined : logoFrom(logo, context) }),
      ...(headings && { headings: await fontFrom(headings, context) }),
      ...(body && { body: await fontFrom(body, context) }),
    };
    const id = existing ?? context.id("brand");
    const title = name ?? (existing ? nameOf(context.node(existing)) : (imported?.name ?? "Brand"));
    return {
      summary: `${existing ? "Changed" : "Made"} the brand "${title}"`,
      result: { node: id },
      warnings: imported?.warnings.map((warning) => ({ ...warning, node: id })),
      changes(now) {
        if (!existing) {
          const box = {
            ...placeFor(now, context.run, BRAND_CARD, template ? [context.node(template)] : []),
            ...BRAND_CARD,
          };
          return [
            { type: "node.created", data: { id, kind: "text", ...box, title, text: voice, ...brandFields(changed) } },
          ];
        }
        const node = brandNode(now, id);
        const fields = brandFields({ ...readBrand(now, node).brand, ...changed }, node);
        return [{ type: "node.updated", data: { id, title: name, text: voice, ...fields } }];
      },
    };
  },
});
