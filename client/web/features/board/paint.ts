import type { Viewport } from "@xyflow/react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { type Box, centreOf } from "../../../../projections/values/geometry.ts";
import type { Node } from "../../../sdk/index.ts";
import { hexOf } from "../../ui/node-colors.ts";
import { boxOf, type Scene, type SceneInput } from "./scene.ts";

const COLOR_NAMES = ["surface", "line-strong", "ink", "accent", "warn", "bad"] as const;
export type Palette = Record<(typeof COLOR_NAMES)[number], string>;

/** A 2D context cannot read `light-dark()`, so the element resolves each colour of the theme for it. */
export function paletteOf(element: HTMLElement): Palette {
  const resolved = COLOR_NAMES.map((ink) => {
    element.style.color = `var(--${ink})`;
    return [ink, getComputedStyle(element).color];
  });
  return Object.fromEntries(resolved) as Palette;
}

/** Sizes the bitmap to its element, clears it, and makes its coordinates those of the canvas. */
export function prepare(
  element: HTMLCanvasElement,
  size: Omit<Box, "x" | "y">,
  { x, y, zoom }: Viewport,
): CanvasRenderingContext2D | null {
  const [width, height] = [Math.round(size.width * devicePixelRatio), Math.round(size.height * devicePixelRatio)];
  if (element.width !== width || element.height !== height) Object.assign(element, { width, height });
  const context = element.getContext("2d");
  context?.reset();
  context?.scale(devicePixelRatio, devicePixelRatio);
  context?.transform(zoom, 0, 0, zoom, x, y);
  return context;
}

export interface PaintOptions {
  scene: Scene;
  layout: SceneInput;
  palette: Palette;
  zoom: number;
  /** The colour of a node's outline, if it should stand out. */
  markOf(node: Node): string | undefined;
  pictureOf(node: Node): CanvasImageSource | undefined;
}

const READABLE_PX = 44;
const names = new WeakMap<Node, string>();

function paintName(context: CanvasRenderingContext2D, node: Node, { x, y, width }: Box, zoom: number): void {
  const name = names.get(node) ?? nameOf(node);
  names.set(node, name);
  const inset = 4 / zoom;
  context.fillText(name.slice(0, (width * zoom) / 5.5), x + inset, y + 12 / zoom, width - 2 * inset);
}

/**
 * Paints a scene that is too large for DOM elements: boxes, straight lines, and names and thumbnails where they fit.
 */
export function paint(
  context: CanvasRenderingContext2D,
  { scene, layout, palette, zoom, markOf, pictureOf }: PaintOptions,
): void {
  const hairline = 1 / zoom;
  context.lineWidth = hairline;
  context.strokeStyle = palette["line-strong"];
  context.globalAlpha = 0.45;
  for (const { from, to } of scene.links) {
    const [start, end] = [centreOf(from), centreOf(to)];
    context.beginPath();
    context.moveTo(start.x, start.y);
    context.lineTo(end.x, end.y);
    context.stroke();
  }
  context.globalAlpha = 1;
  context.font = `500 ${9 / zoom}px "Geist Variable", system-ui`;
  let ink = "";
  const fill = (color: string, { x, y, width, height }: Box, margin = 0): void => {
    // Setting a style parses it, which costs more than the rectangle.
    if (color !== ink) context.fillStyle = color;
    ink = color;
    context.fillRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin);
  };
  const cards = scene.nodes.filter(({ kind }) => kind !== "group").map((node) => ({ node, box: boxOf(layout, node) }));
  for (const group of scene.nodes.filter(({ kind }) => kind === "group")) {
    const { x, y, width, height } = boxOf(layout, group);
    context.strokeStyle = markOf(group) ?? hexOf(group.color) ?? palette["line-strong"];
    context.strokeRect(x, y, width, height);
  }
  for (const { node, box } of cards) {
    const mark = markOf(node);
    fill(mark ?? hexOf(node.color) ?? palette["line-strong"], box, mark ? 1.5 * hairline : hairline / 2);
  }
  for (const { box } of cards) if (box.height * zoom > 4) fill(palette.surface, box, -hairline / 4);
  context.fillStyle = palette.ink;
  for (const { node, box } of cards) {
    const picture = box.width * zoom > READABLE_PX / 3 && pictureOf(node);
    if (picture) context.drawImage(picture, box.x, box.y, box.width, box.height);
    else if (box.width * zoom > READABLE_PX && box.height * zoom > 14) paintName(context, node, box, zoom);
  }
}
