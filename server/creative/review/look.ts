import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { Id, Label } from "../../../schema/values.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { previewsOf } from "./inspect.ts";

export const lookAt = defineTool({
  name: "look_at",
  description:
    "See a deck or a slide as it is drawn, a page screen by screen with its console errors, or frames of a video.",
  family: "native",
  effects: [],
  needs: ["asset.added"],
  input: z.strictObject({
    node: Id.meta({ "x-kinds": ["deck", "slide", "page", "video"] }),
    parts: z
      .array(z.int().min(1))
      .min(1)
      .max(300)
      .optional()
      .describe("Of a deck, only the slides with these numbers. Up to six are shown at full size"),
    device: z.enum(["desktop", "phone"]).optional().describe("Of a page. Without it, both"),
    scroll: z
      .array(z.union([z.int().min(0), Label]))
      .min(1)
      .max(8)
      .optional()
      .describe("Of a page, the screens at these pixels from the top, or CSS selectors"),
    times: z
      .array(z.number().min(0).max(20))
      .min(1)
      .max(8)
      .optional()
      .describe("Of a page, one screen in motion, these seconds after it is reached"),
    click: Label.optional().describe("Of a page, a CSS selector to click first"),
  }),
  async run({ node: id, parts, ...view }, context) {
    const node = context.node(id);
    const previews = await previewsOf(node, context, parts, view);
    if (previews.length === 0) {
      throw new Refused(
        invalid(
          `There is nothing to show of "${nameOf(node)}". A page needs Chromium, and a video ffmpeg. Use read_nodes for other kinds.`,
        ),
      );
    }
    return {
      summary: `Looked at ${nameOf(node)}`,
      result: { pictures: previews.map(({ caption }) => caption) },
      images: previews.map(({ hash }) => hash),
    };
  },
});
