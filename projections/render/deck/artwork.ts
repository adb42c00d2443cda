import type { TemplateRole } from "../../../schema/brand.ts";
import type { Direction } from "../../../schema/theme.ts";
import { isDark } from "../design/color.ts";
import type { Color, Panel } from "../design/shapes.ts";
import type { Theme } from "../design/theme.ts";

/** Each theme's artwork, as plain shapes that PowerPoint, SVG and CSS all draw alike. */

const block = (x: number, y: number, width: number, height: number, fill: Color, opacity?: number): Panel => ({
  kind: "panel",
  x,
  y,
  width,
  height,
  fill,
  opacity,
});

const disc = (x: number, y: number, size: number, fill: Color, opacity?: number): Panel => ({
  ...block(x - size / 2, y - size / 2, size, size, fill, opacity),
  outline: "ellipse",
});

const ring = (x: number, y: number, size: number, stroke: Color): Panel => ({
  ...disc(x, y, size, stroke),
  fill: undefined,
  stroke,
});

const times = (count: number, draw: (index: number) => Panel): Panel[] =>
  Array.from({ length: count }, (_, index) => draw(index));

interface Artwork {
  /** Whether the cover and the dividers are filled with the accent. */
  fills: boolean;
  /** For the right third of the cover. `tone` shows on the ground there. */
  cover(tone: Color): Panel[];
  /** For the right edge of a divider. */
  section(tone: Color): Panel[];
  content(accent: Color): Panel[];
}

const ARTWORK: Record<Direction, Artwork> = {
  paper: {
    fills: true,
    cover: (tone) =>
      times(15, (index) =>
        disc(
          720 + (index % 3) * 80,
          110 + Math.floor(index / 3) * 80,
          64,
          tone,
          index === 10 ? 1 : 0.08 + index * 0.022,
        ),
      ),
    section: (tone) =>
      times(5, (index) => disc(880, 110 + index * 80, 64, tone, index === 3 ? 1 : 0.12 + index * 0.06)),
    content: (accent) => [block(0, 54, 12, 44, accent)],
  },
  editorial: {
    fills: false,
    cover: (tone) => [
      disc(800, 250, 200, tone, 0.92),
      ...times(7, (index) => block(680, 372 + index * 16, 240, 8 - index, tone, 0.92)),
    ],
    section: (tone) => [
      block(96, 60, 768, 4, "ink"),
      block(96, 68, 768, 1, "ink"),
      block(96, 490, 768, 1, "ink"),
      disc(816, 270, 96, tone),
    ],
    content: (accent) => [block(60, 26, 840, 3, accent), block(60, 32, 840, 0.75, accent)],
  },
  botanical: {
    fills: true,
    cover: (tone) => [
      ...times(6, (petal) =>
        disc(800 + 68 * Math.sin((petal * Math.PI) / 3), 230 - 68 * Math.cos((petal * Math.PI) / 3), 136, tone, 0.2),
      ),
      block(799, 230, 2, 310, tone, 0.6),
      disc(800, 230, 36, tone),
      disc(768, 440, 62, tone, 0.3),
      disc(825, 482, 48, tone, 0.3),
    ],
    section: (tone) => [
      disc(850, 420, 170, tone, 0.16),
      disc(880, 320, 120, tone, 0.16),
      disc(800, 350, 48, tone, 0.5),
    ],
    content: (accent) => [disc(26, 68, 30, accent, 0.3), disc(34, 84, 20, accent, 0.75)],
  },
  signal: {
    fills: true,
    cover: () => times(4, (step) => block(640 + step * 80, 432 - step * 108, 320 - step * 80, 108 + step * 108, "ink")),
    section: () => times(3, (step) => block(780 + step * 60, 460 - step * 80, 180 - step * 60, 80 + step * 80, "ink")),
    content: (accent) => [block(0, 0, 960, 14, accent), block(780, 0, 180, 14, "ink")],
  },
  midnight: {
    fills: false,
    cover: (tone) =>
      times(13, (index) => {
        const height = 70 + index * 22 + 44 * Math.sin(index * 1.3);
        return block(672 + index * 20, 470 - height, 10, height, tone, 0.16 + index * 0.07);
      }),
    section: (tone) =>
      times(6, (index) => block(790 + index * 20, 400 - index * 34, 10, 70 + index * 34, tone, 0.2 + index * 0.16)),
    content: (accent) =>
      times(3, (index) => block(20 + index * 9, 78 - index * 8, 5, 10 + index * 8, accent, 0.4 + index * 0.3)),
  },
  noir: {
    fills: false,
    cover: (tone) => [
      ...times(4, (index) => ring(800, 270 + index * 30, 260 - index * 60, tone)),
      disc(800, 380, 40, tone),
    ],
    section: (tone) => [
      { ...block(32, 32, 896, 476, tone), fill: undefined, stroke: tone },
      ring(830, 270, 90, tone),
      disc(830, 300, 30, tone),
    ],
    content: (accent) => [block(60, 30, 840, 0.75, accent, 0.6), block(60, 29, 64, 3, accent)],
  },
};

/** `isFilled` says that the ground is the accent, so that text must have the background's colour. */
export function artworkOf(master: TemplateRole | "designed", theme: Theme): { shapes: Panel[]; isFilled: boolean } {
  const { direction, dark, colors, brandColor, brand } = theme;
  const art = ARTWORK[direction];
  const isLegible = brandColor === colors.accent1;
  const accent = isLegible ? "accent1" : brandColor;
  if (master === "designed") return { shapes: [], isFilled: false };
  if (master !== "cover" && master !== "section") return { shapes: art.content(accent), isFilled: false };
  // A logo is drawn for the brand's background, and may vanish on its accent.
  const isFilled = art.fills && !dark && isLegible && !(master === "cover" && brand?.logo);
  const mark = isFilled ? "background" : accent;
  const rule = block(master === "cover" ? 60 : 96, 333, 64, 5, mark);
  if (master === "section")
    return { shapes: [block(0, 0, 960, 540, isFilled ? accent : "surface"), ...art.section(mark), rule], isFilled };
  const ground = isFilled ? block(0, 0, 960, 540, accent) : block(640, 0, 320, 540, dark ? "surface" : accent);
  return { shapes: [ground, ...art.cover(dark ? accent : isDark(brandColor) ? "background" : "ink"), rule], isFilled };
}
