import type { TemplateRole } from "../../../schema/brand.ts";
import type { Box } from "../../values/geometry.ts";
import type { Photo, Shape, TextStyle } from "../design/shapes.ts";
import type { Theme } from "../design/theme.ts";
import { artworkOf } from "./artwork.ts";

/**
 * The frames that slides are laid out in: the theme's own, or those of a brand's template. A PPTX stores them as
 * layouts, so slides added in PowerPoint match.
 */

export const SLIDE: Box = { x: 0, y: 0, width: 960, height: 540 };
export const TITLE: Box = { x: 60, y: 38, width: 840, height: 76 };
export const BODY: Box = { x: 60, y: 128, width: 840, height: 360 };
export const FOOTER: Box = { x: 60, y: 502, width: 760, height: 18 };
export const COVER_ART: Box = { x: 640, y: 0, width: 320, height: 540 };
const NUMBER: Box = { x: 840, y: 502, width: 60, height: 18 };
export const GUTTER = 36;

export type Master = TemplateRole | "designed";

/** A box for text, with the text's look and its largest size. */
export interface TextFrame {
  box: Box;
  look: TextStyle;
  size: number;
}

export interface MasterFrames {
  title: TextFrame;
  bodies: TextFrame[];
  footer?: TextFrame;
  number?: TextFrame;
}

export function columnsOf(box: Box, count: number): Box[] {
  const width = (box.width - GUTTER * (count - 1)) / count;
  return Array.from({ length: count }, (_, index) => ({ ...box, x: box.x + index * (width + GUTTER), width }));
}

/** The logo at the largest size that the room allows. */
function logoIn({ brand }: Theme, most: { width: number; height: number }): Photo | undefined {
  const picture = brand?.logo;
  if (!picture) return undefined;
  const scale = Math.min(most.width / picture.width, most.height / picture.height);
  const [width, height] = [picture.width * scale, picture.height * scale];
  return { kind: "photo", picture, alt: "Logo", x: 0, y: 0, width, height };
}

/** The logo in the bottom left corner of a slide. */
export function footerLogo(theme: Theme): Photo | undefined {
  const logo = logoIn(theme, { width: 110, height: 26 });
  return logo && { ...logo, x: FOOTER.x, y: FOOTER.y + (FOOTER.height - logo.height) / 2 };
}

function ownFrames(master: Master, theme: Theme): MasterFrames {
  const { isFilled } = artworkOf(master, theme);
  const [strong, quiet] = isFilled ? (["background", "background"] as const) : (["ink", "muted"] as const);
  const heading = { face: theme.headings, paint: strong, bold: theme.boldHeadings };
  if (master === "cover" || master === "section") {
    const [x, width, top] = master === "cover" ? [60, 540, theme.brand?.logo ? 116 : 70] : [96, 640, 110];
    return {
      title: { box: { x, y: top, width, height: 316 - top }, look: { ...heading, anchor: "bottom" }, size: 56 },
      bodies: [{ box: { x, y: 356, width, height: 130 }, look: { face: theme.body, paint: quiet }, size: 24 }],
    };
  }
  const small = { face: theme.body, paint: quiet, anchor: "middle" } as const;
  const indent = (footerLogo(theme)?.width ?? -14) + 14;
  const bodies = { content: [BODY], pair: columnsOf(BODY, 2), figure: [], designed: [] }[master];
  return {
    title: { box: TITLE, look: { ...heading, anchor: "middle" }, size: 34 },
    bodies: bodies.map((box) => ({ box, look: { face: theme.body, paint: "ink" }, size: 32 })),
    footer: { box: { ...FOOTER, x: FOOTER.x + indent, width: FOOTER.width - indent }, look: small, size: 11 },
    number: { box: NUMBER, look: { ...small, align: "right" }, size: 11 },
  };
}

export function framesOf(master: Master, theme: Theme): MasterFrames {
  const layout = master === "designed" ? undefined : theme.brand?.template?.layouts[master];
  if (!layout) return ownFrames(master, theme);
  const frameOf = (
    { x, y, width, height, size, placeholder: _, ...look }: typeof layout.title,
    face = theme.body,
  ): TextFrame => ({ box: { x, y, width, height }, look: { ...look, face }, size });
  return {
    title: frameOf(layout.title, theme.headings),
    bodies: layout.bodies.map((frame) => frameOf(frame)),
    footer: layout.footer && frameOf(layout.footer),
    number: layout.number && frameOf(layout.number),
  };
}

/** The area under the title of an ordinary slide. */
export const bodyFrame = (theme: Theme): TextFrame =>
  framesOf("content", theme).bodies[0] ?? { box: BODY, look: { face: theme.body, paint: "ink" }, size: 32 };

/** What lies behind a slide's own shapes. */
export function decorOf(master: Master, theme: Theme): Shape[] {
  if (master === "designed") return [];
  const picture = theme.brand?.template?.layouts[master].backdrop;
  if (picture) return [{ kind: "photo", picture, alt: "", ...SLIDE }];
  const large = master === "cover" && logoIn(theme, { width: 200, height: 56 });
  const logo = large ? { ...large, x: 60, y: 48 } : master !== "section" && footerLogo(theme);
  return [...artworkOf(master, theme).shapes, ...(logo ? [logo] : [])];
}
