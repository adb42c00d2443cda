import type { Box } from "../../values/geometry.ts";
import type { Panel } from "../design/shapes.ts";
import type { Paint, Theme } from "../design/theme.ts";

/** The boxes that slides are laid out in. A PPTX stores them as layouts, so slides added in PowerPoint match. */

export const SLIDE: Box = { x: 0, y: 0, width: 960, height: 540 };
export const TITLE: Box = { x: 60, y: 38, width: 840, height: 76 };
export const BODY: Box = { x: 60, y: 128, width: 840, height: 360 };
export const FOOTER: Box = { x: 60, y: 502, width: 760, height: 18 };
export const NUMBER: Box = { x: 840, y: 502, width: 60, height: 18 };
export const COVER_ART: Box = { x: 640, y: 0, width: 320, height: 540 };
export const GUTTER = 36;

export function columnsOf(box: Box, count: number): Box[] {
  const width = (box.width - GUTTER * (count - 1)) / count;
  return Array.from({ length: count }, (_, index) => ({ ...box, x: box.x + index * (width + GUTTER), width }));
}

export const MASTERS = {
  cover: { title: { x: 60, y: 70, width: 540, height: 240 }, bodies: [{ x: 60, y: 350, width: 540, height: 140 }] },
  section: { title: { x: 96, y: 120, width: 768, height: 180 }, bodies: [{ x: 96, y: 340, width: 768, height: 130 }] },
  content: { title: TITLE, bodies: [BODY] },
  pair: { title: TITLE, bodies: columnsOf(BODY, 2) },
  figure: { title: TITLE, bodies: [] },
  designed: { title: TITLE, bodies: [] },
} satisfies Record<string, { title: Box; bodies: Box[] }>;
export type Master = keyof typeof MASTERS;

const block = (x: number, y: number, width: number, height: number, fill: Paint, more?: Partial<Panel>): Panel => ({
  kind: "panel",
  x,
  y,
  width,
  height,
  fill,
  ...more,
});

function coverArt({ headings, dark, direction }: Theme): Panel[] {
  const ground = { ...block(0, 0, 0, 0, dark ? "surface" : "accent1"), ...COVER_ART };
  const tone = dark ? "accent1" : "background";
  if (direction === "signal")
    return [
      ground,
      ...[0, 1, 2, 3].map((step) => block(640 + step * 80, 432 - step * 108, 80, 108 + step * 108, "ink")),
    ];
  if (headings === "serif") {
    const ring = (size: number): Panel => ({
      kind: "panel",
      outline: "ellipse",
      x: 800 - size / 2,
      y: 390 - size,
      width: size,
      height: size,
      stroke: tone,
    });
    return [ground, ring(240), ring(180), ring(120), block(770, 330, 60, 60, tone, { outline: "ellipse" })];
  }
  const dots = Array.from({ length: 15 }, (_, index) =>
    block(688 + (index % 3) * 80, 78 + Math.floor(index / 3) * 80, 64, 64, tone, {
      outline: "ellipse",
      opacity: index === 10 ? 1 : 0.08 + index * 0.022,
    }),
  );
  return [ground, ...dots];
}

export function decorOf(master: Master, theme: Theme): Panel[] {
  if (master === "designed") return [];
  if (master === "cover") return [...coverArt(theme), block(60, 327, 64, 5, "accent1")];
  if (master === "section")
    return [block(0, 0, 960, 540, "surface"), block(0, 0, 20, 540, "accent1"), block(96, 317, 64, 5, "accent1")];
  if (theme.direction === "signal") return [block(0, 0, 960, 14, "accent1")];
  return [theme.headings === "serif" ? block(60, 30, 840, 1.25, "accent1") : block(0, 54, 10, 44, "accent1")];
}
