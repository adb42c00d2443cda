import type { Want } from "../../../schema/wants.ts";
import { mapRgb, type Rgb, type Sampled } from "./pixels.ts";

/**
 * What a task's result should look like, worked out by arithmetic on its sources. It shares no code with the tools, and
 * does not care which of them made the result.
 */

/** Without a colour, any will do. Where there is lettering, the colour is what lay there before. */
export interface Spot {
  colour?: Rgb;
  lettering?: true;
}

export interface Expected {
  width: number;
  height: number;
  at(x: number, y: number): Spot;
}

/** The share of the height that a caption or a poster's title may take. */
const LETTERING = 0.3;

export const expectedOf = ({ width, height, at }: Sampled): Expected => ({
  width,
  height,
  at: (x, y) => ({ colour: at(x, y) }),
});

/** Centred in a frame, and scaled to cover it or to lie within it. */
function framed(source: Expected, width: number, height: number, pick: (a: number, b: number) => number): Expected {
  const scale = pick(width / source.width, height / source.height);
  const [across, down] = [width / (source.width * scale), height / (source.height * scale)];
  return {
    width,
    height,
    at(x, y) {
      const [left, top] = [0.5 + (x - 0.5) * across, 0.5 + (y - 0.5) * down];
      return Math.min(left, top) < 0 || Math.max(left, top) > 1 ? {} : source.at(left, top);
    },
  };
}

const recoloured = (source: Expected, change: (colour: Rgb) => Rgb): Expected => ({
  ...source,
  at(x, y) {
    const spot = source.at(x, y);
    return { ...spot, colour: spot.colour && change(spot.colour) };
  },
});

export type Greying = (colour: Rgb) => number;

export function after(source: Expected, want: Want, greyOf: Greying, other?: Expected): Expected {
  const { width, height, at } = source;
  switch (want.capability) {
    case "resize.fill":
    case "resize.whole":
      return framed(source, want.with.width, want.with.height, want.capability === "resize.fill" ? Math.max : Math.min);
    case "resize.stretch":
      return { ...want.with, at };
    case "crop.left":
    case "crop.right":
      return { width: width / 2, height, at: (x, y) => at((x + Number(want.capability === "crop.right")) / 2, y) };
    case "crop.top":
    case "crop.bottom":
      return { width, height: height / 2, at: (x, y) => at(x, (y + Number(want.capability === "crop.bottom")) / 2) };
    case "recolour.grey":
      return recoloured(source, (colour) => mapRgb(colour, () => greyOf(colour)));
    case "recolour.negative":
      return recoloured(source, (colour) => mapRgb(colour, (value) => 255 - value));
    case "recolour.tint": {
      const tint = Buffer.from(want.with.colour.slice(1), "hex");
      return recoloured(source, (colour) => mapRgb(colour, (value, channel) => (value + (tint[channel] ?? 0)) / 2));
    }
    case "caption.top":
    case "caption.bottom": {
      const isLettered = (y: number): boolean => (want.capability === "caption.top" ? y : 1 - y) < LETTERING;
      return { width, height, at: (x, y) => (isLettered(y) ? { ...at(x, y), lettering: true } : at(x, y)) };
    }
    case "collage.row":
    case "collage.column": {
      const second = framed(other ?? source, width, height, Math.max);
      return want.capability === "collage.row"
        ? { width: 2 * width, height, at: (x, y) => (x < 0.5 ? at(2 * x, y) : second.at(2 * x - 1, y)) }
        : { width, height: 2 * height, at: (x, y) => (y < 0.5 ? at(x, 2 * y) : second.at(x, 2 * y - 1)) };
    }
    case "poster.titled": {
      const { text: _text, ...size } = want.with;
      const above = framed(source, size.width, size.height * (1 - LETTERING), Math.max);
      return { ...size, at: (x, y) => (y < 1 - LETTERING ? above.at(x, y / (1 - LETTERING)) : { lettering: true }) };
    }
  }
}
