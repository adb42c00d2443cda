import { styleProblems } from "../../../projections/render/design/style-problems.ts";
import type { NodeCheck } from "../../agents/plugins/extensions.ts";
import type { Plugin } from "../../agents/plugins/plugin.ts";
import { applyBrand } from "../templates/apply-brand.ts";
import { setBrand } from "./set-brand.ts";

const styleIsRead: NodeCheck = {
  name: "style-is-read",
  kinds: ["deck", "page"],
  run: (node, { canvas }) => styleProblems(canvas, node).map((problem) => ({ node: node.id, problem })),
};

/** Brands: colours, fonts, a logo and a template that decks, sites and films share. */
export const brandPlugin: Plugin = { name: "brand", tools: [setBrand, applyBrand], checks: [styleIsRead] };
