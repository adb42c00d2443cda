import { Brand, type BrandFont } from "../../schema/brand.ts";
import type { Node } from "../../schema/node.ts";
import type { Style } from "../../schema/theme.ts";
import { validFields } from "../values/valid-fields.ts";
import type { Canvas } from "./canvas.ts";
import { isBrand, type NamedPicture, type Part, partsHeld, styleHolder, styleIn } from "./parts.ts";

/** How a deck, a site or a film finds its brand. */

/** All that `themeOf` needs. A brand replaces the style. */
export type BrandedStyle = Style & { brand?: Brand };

export const brandsOn = (canvas: Canvas): Node[] =>
  [...canvas.nodes.values()].filter((node) => isBrand(node) && node.choice !== "rejected");

const fontFiles = (font?: BrandFont): string[] => font?.files?.map(({ hash }) => hash) ?? [];

/** The hashes of the assets that a brand uses, each once. */
export const brandFiles = ({ logo, headings, body, template }: Brand = {}): string[] => [
  ...new Set([
    ...(logo ? [logo.hash] : []),
    ...(template ? [template.file, ...Object.values(template.layouts).map(({ backdrop }) => backdrop.hash)] : []),
    ...fontFiles(headings),
    ...fontFiles(body),
  ]),
];

/** The pictures that designed slides and pages may name: `logo`, and a template's artwork such as `layout-cover`. */
export function brandPictures({ logo, template }: Brand = {}): NamedPicture[] {
  const layouts = Object.entries(template?.layouts ?? {});
  return [
    ...(logo ? [{ ...logo, title: "Logo", caption: "", names: ["logo"] }] : []),
    ...layouts.map(([role, { backdrop }]) => ({ ...backdrop, title: "", caption: "", names: [`layout-${role}`] })),
  ];
}

/** A brand node's fields, without those that are invalid or name a file that the project lacks. */
export function readBrand(canvas: Canvas, node: Node): { brand: Brand; problems: string[] } {
  const { fields: brand, problems } = validFields(Brand, node.params?.brand, "brand");
  for (const key of ["logo", "headings", "body", "template"] as const) {
    if (brandFiles({ [key]: brand[key] }).every((hash) => canvas.assets.has(hash))) continue;
    delete brand[key];
    problems.push(`The brand's "${key}" is ignored: its file is not in this project.`);
  }
  return { brand, problems };
}

/** The brands that are linked to a deliverable, or else to the version that it revises. */
export const brandLinks = (canvas: Canvas, whole: Node): Part[] =>
  partsHeld(
    canvas,
    whole.id,
    ({ from, to, relation }, id) => to === id && relation !== "lineage" && isBrand(canvas.nodes.get(from)),
  );

/** The brand of a deck, of a site's home page or of a film. Of several, the one that was linked last applies. */
export function brandOf(canvas: Canvas, whole: Node): { node: Node; brand: Brand } | undefined {
  const node = brandLinks(canvas, whole).at(-1)?.node;
  return node && { node, brand: readBrand(canvas, node).brand };
}

export function brandedStyle(canvas: Canvas, whole: Node): BrandedStyle {
  const { brand } = brandOf(canvas, whole) ?? {};
  return brand ? { brand } : styleIn(styleHolder(canvas, whole));
}
