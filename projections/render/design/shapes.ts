import type { Typeface } from "../../../schema/theme.ts";
import { type Box, boundsOf, type Point } from "../../values/geometry.ts";
import type { Paint } from "./theme.ts";

/** What a layout yields, in points. The preview draws these shapes as SVG, and the export as DrawingML. */

export interface TextRun {
  /** A line feed in it breaks the line. */
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  link?: string;
  paint?: Paint;
}

export interface Paragraph {
  runs: TextRun[];
  /** Its nesting level in lists, or 0 outside any. */
  depth?: number;
  /** A bullet's character, or an item's number. */
  marker?: string | number;
  isHeading?: boolean;
}

export interface ParagraphLayout extends Paragraph {
  size: number;
  leading: number;
  before: number;
  indent: number;
  /** How far left of the indent its marker stands. */
  hang: number;
  lines: TextRun[][];
}

export interface TextStyle {
  face: Typeface;
  paint: Paint;
  bold?: boolean;
  align?: "left" | "center" | "right";
  anchor?: "top" | "middle" | "bottom";
}

export interface TextLayout extends TextStyle {
  paragraphs: ParagraphLayout[];
  width: number;
  height: number;
}

export type Placeholder = "title" | "subtitle" | "body" | "aside";

export interface Panel extends Box {
  kind: "panel";
  outline?: "rectangle" | "rounded" | "pill" | "ellipse" | "diamond";
  fill?: Paint;
  opacity?: number;
  stroke?: Paint;
  text?: TextLayout;
  padding?: number;
  placeholder?: Placeholder;
  /** The id by which a diagram's lines attach to this panel. */
  key?: string;
}

export type ShapeSide = "top" | "left" | "bottom" | "right";

export interface Line {
  kind: "line";
  points: Point[];
  paint: Paint;
  weight: number;
  opacity?: number;
  arrow?: boolean;
  dashed?: boolean;
  joins?: [{ key: string; side: ShapeSide }, { key: string; side: ShapeSide }];
}

export interface Picture {
  hash: string;
  width: number;
  height: number;
}

/** The picture covers the box, and what does not fit is cropped evenly. */
export interface Photo extends Box {
  kind: "photo";
  picture: Picture;
  alt: string;
}

export interface Grid extends Box {
  kind: "grid";
  columns: number[];
  rows: { height: number; fill?: Paint; cells: TextLayout[] }[];
  padding: Point;
}

export interface ChartData {
  type: "bar" | "line" | "pie";
  /** The heading of the first column. */
  subject: string;
  categories: string[];
  series: { name: string; values: (number | null)[] }[];
  prefix: string;
  suffix: string;
}

export interface Chart extends Box, ChartData {
  kind: "chart";
  horizontal: boolean;
  /** Whether each value is written beside its mark. */
  labelled: boolean;
}

export type Shape = Panel | Line | Photo | Grid | Chart;

/** A slice of a pie, in turns from twelve o'clock. Only a drawn chart has these. */
export interface Wedge extends Point {
  kind: "wedge";
  radius: number;
  from: number;
  to: number;
  fill: Paint;
}

export const label = (box: Box, text: TextLayout): Panel => ({ kind: "panel", ...box, text });

/** A layout's shapes. `load` is the space that they need divided by the space available. A load above 1 overflows. */
export interface Drawing {
  shapes: Shape[];
  load: number;
}

export const extentOf = (shapes: Shape[]): Box =>
  boundsOf(
    shapes.flatMap((shape) =>
      shape.kind === "line" ? shape.points.map((point) => ({ ...point, width: 0, height: 0 })) : shape,
    ),
  );
