import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";
import { withPicture } from "../../creative/images/pictures.ts";

export type Rgb = readonly [number, number, number];

/** A picture as a function of a place in it, from 0 to 1 across and down. */
export interface Sampled {
  width: number;
  height: number;
  at(x: number, y: number): Rgb;
}

export const luma = ([red, green, blue]: Rgb): number => 0.2126 * red + 0.7152 * green + 0.0722 * blue;

const GAMMA = 2.2;

/** The grey that gives off as much light. For a strong red or blue it is far brighter than the luma. */
export const luminance = (colour: Rgb): number => luma(mapRgb(colour, (value) => value ** GAMMA)) ** (1 / GAMMA);

export const mapRgb = ([red, green, blue]: Rgb, change: (value: number, channel: 0 | 1 | 2) => number): Rgb => [
  change(red, 0),
  change(green, 1),
  change(blue, 2),
];

export const meanOf = (colours: Rgb[]): Rgb =>
  mapRgb([0, 0, 0], (_, channel) => colours.reduce((sum, colour) => sum + colour[channel], 0) / colours.length);

/** The node's picture, decoded at `side` by `side` over white. */
export async function sample({ canvas, files, node: find }: ToolContext, id: string, side: number): Promise<Sampled> {
  const node = find(id);
  const { hash, width, height } = assetOf(canvas, node) ?? {};
  if (!hash || !width || !height) throw new Refused(invalid(`"${nameOf(node)}" holds no picture.`));
  const data = await withPicture(await files.pathOf(hash), nameOf(node), (picture) =>
    picture
      .flatten({ background: "#ffffff" })
      .resize(side, side, { fit: "fill" })
      .toColourspace("srgb")
      .raw()
      .toBuffer(),
  );
  const cell = (place: number): number => Math.max(0, Math.min(side - 1, Math.floor(place * side)));
  return {
    width,
    height,
    at(x, y) {
      const offset = 3 * (cell(y) * side + cell(x));
      return [data[offset] ?? 0, data[offset + 1] ?? 0, data[offset + 2] ?? 0];
    },
  };
}

const CELLS = 20;
const POINTS = 4;

/** The picture cut into cells, each as the places that are sampled in it. Means over cells forgive resampling. */
export const GRID: (readonly [number, number])[][] = Array.from({ length: CELLS ** 2 }, (_, cell) =>
  Array.from({ length: POINTS ** 2 }, (_, point) => [
    ((cell % CELLS) + ((point % POINTS) + 0.5) / POINTS) / CELLS,
    (Math.floor(cell / CELLS) + (Math.floor(point / POINTS) + 0.5) / POINTS) / CELLS,
  ]),
);

/** Enough for one pixel at each sampled place. */
export const GRID_SIDE = CELLS * POINTS;

/** Programs weigh the channels differently for grey, so brightness has more leeway than hue. */
export function differs(a: Rgb, b: Rgb): boolean {
  const brighter = luma(a) - luma(b);
  return Math.abs(brighter) > 20 || a.some((value, channel) => Math.abs(value - (b[channel] ?? 0) - brighter) > 14);
}
