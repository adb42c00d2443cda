import { toHtml } from "hast-util-to-html";
import sharp from "sharp";
import { typesetFormula } from "../../../../projections/render/design/math.ts";
import {
  type Grid,
  hexOf,
  type Panel,
  type Photo,
  type PlacedFormula,
  type Shape,
} from "../../../../projections/render/design/shapes.ts";
import { placeFormulas, textBoxes } from "../../../../projections/render/design/text-lines.ts";
import type { Theme } from "../../../../projections/render/design/theme.ts";
import type { Paths } from "../../../core/assets/paths.ts";
import { portableCopy } from "../../images/pictures.ts";
import { withoutEquations } from "./formula-text.ts";
import type { Package } from "./package.ts";

/** Where each picture's part is, by its hash. */
export type Media = ReadonlyMap<string, string>;

const PIXELS_PER_POINT = 4;
const LONGEST_SIDE = 2400;

const keyOf = ({ tex, display, paint, width }: PlacedFormula): string =>
  JSON.stringify([tex, display, paint, Math.round(width)]);

export const formulasIn = (shape: Panel | Grid): PlacedFormula[] =>
  textBoxes(shape).flatMap(([text, box]) => placeFormulas(text, box));

/** The picture that stands for a formula where equations cannot be shown. */
export function formulaPhoto(formula: PlacedFormula): Photo {
  const { x, y, width, height, tex } = formula;
  return { kind: "photo", x, y, width, height, alt: tex, picture: { hash: keyOf(formula), width, height } };
}

function drawFormula(formula: PlacedFormula, theme: Theme): Promise<Uint8Array> {
  const { svg } = typesetFormula(formula);
  const scale = Math.min(PIXELS_PER_POINT, LONGEST_SIDE / Math.max(formula.width, formula.height));
  const [width, height] = [formula.width, formula.height].map((length) => Math.ceil(length * scale) || 1);
  const color = hexOf(formula.paint, theme);
  const properties = { xmlns: "http://www.w3.org/2000/svg", viewBox: svg.properties.viewBox, width, height, color };
  return sharp(Buffer.from(toHtml({ ...svg, properties }, { space: "svg" })))
    .png()
    .toBuffer();
}

/** Adds each picture once. `captures` are PNGs taken in the browser, by the hashes that their shapes give. */
export async function addMedia(
  shapes: Shape[],
  paths: Paths,
  captures: Record<string, Uint8Array>,
  file: Package,
  theme: Theme,
): Promise<Media> {
  const media = new Map<string, string>();
  const add = (hash: string, bytes: Uint8Array, format = "png"): void => {
    const path = file.nextPath(`ppt/media/image#.${format}`);
    file.put(path, `image/${format}`, bytes);
    media.set(hash, path);
  };
  for (const [hash, bytes] of Object.entries(captures)) add(hash, bytes);
  for (const shape of shapes) {
    if (shape.kind === "photo" && !media.has(shape.picture.hash)) {
      const { bytes, format } = await portableCopy(paths[shape.picture.hash] ?? "", shape.alt, LONGEST_SIDE);
      add(shape.picture.hash, bytes, format);
    }
    for (const formula of shape.kind === "panel" || shape.kind === "grid" ? formulasIn(withoutEquations(shape)) : [])
      if (!media.has(keyOf(formula))) add(keyOf(formula), await drawFormula(formula, theme));
  }
  return media;
}
