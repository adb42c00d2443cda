import sharp from "sharp";
import type { Size } from "./raster.ts";

const GAP = 8;

/** Pictures of one size, in a grid, so that a critic can take them in at one look. */
export function contactSheet(pictures: Uint8Array[], { width, height }: Size, columns: number): Promise<Uint8Array> {
  const across = Math.min(columns, pictures.length);
  const sheet = {
    width: across * (width + GAP) + GAP,
    height: Math.ceil(pictures.length / across) * (height + GAP) + GAP,
  };
  const placed = pictures.map((input, index) => ({
    input: Buffer.from(input),
    left: GAP + (index % across) * (width + GAP),
    top: GAP + Math.floor(index / across) * (height + GAP),
  }));
  return sharp({ create: { ...sheet, channels: 3, background: "#777777" } })
    .composite(placed)
    .jpeg({ quality: 88 })
    .toBuffer();
}
