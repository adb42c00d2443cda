import type { Node } from "../../../schema/node.ts";
import { Style } from "../../../schema/theme.ts";
import { brandOf, readBrand } from "../../canvas/brand.ts";
import type { Canvas } from "../../canvas/canvas.ts";
import { styleHolder, styleIn } from "../../canvas/parts.ts";
import { clip } from "../../values/excerpt.ts";
import { validFields } from "../../values/valid-fields.ts";
import { readBrief } from "./brief.ts";

/** Says so if a brief has no word that means anything to `readBrief`. */
export function briefProblem(brief: string): string | undefined {
  if (!brief.trim() || Object.keys(readBrief(brief)).length > 0) return undefined;
  return `No word of “${clip(brief, 60)}” describes a style. Name a colour, “dark”, “serif” or “sans”, or a mood such as “warm”, “natural” or “bold”.`;
}

/** What is ignored of a deliverable's brand, or else of its style. */
export function styleProblems(canvas: Canvas, whole: Node): string[] {
  const brand = brandOf(canvas, whole)?.node;
  if (brand) return readBrand(canvas, brand).problems;
  const holder = styleHolder(canvas, whole);
  const { brief = "", ...fields } = styleIn(holder);
  // Beside explicit fields, a brief may be only a description.
  const unread = Object.keys(fields).length === 0 && briefProblem(brief);
  return [...validFields(Style, holder.params?.style, "style").problems, ...(unread ? [unread] : [])];
}
