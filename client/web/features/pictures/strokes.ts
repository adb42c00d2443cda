import { getStroke } from "perfect-freehand";

/** One line of the pen or the eraser, in the picture's own pixels. */
export interface Stroke {
  /** An eraser's stroke has none. */
  color?: string;
  width: number;
  /** A stylus gives a pressure from 0 to 1. Anything else draws an even line. */
  points: { x: number; y: number; pressure: number }[];
}

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** The eraser clears what lies under it, so ink needs a canvas of its own above the picture. */
export function paintStroke(context: Context, { color, width, points }: Stroke): void {
  const options = { size: width, simulatePressure: false, streamline: 0.2, last: true };
  context.globalCompositeOperation = color ? "source-over" : "destination-out";
  context.fillStyle = color ?? "black";
  context.beginPath();
  for (const [x, y] of getStroke(points, options)) context.lineTo(x, y);
  context.fill();
}

/** The strokes over the picture, or over white without one, as a file of the given type. */
export function flatten(
  strokes: Stroke[],
  { width, height }: { width: number; height: number },
  picture: HTMLImageElement | undefined,
  type: string,
): Promise<Blob> {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d");
  if (!context) throw new Error(`This browser cannot draw a picture of ${width} by ${height} pixels.`);
  for (const stroke of strokes) paintStroke(context, stroke);
  context.globalCompositeOperation = "destination-over";
  context.fillStyle = "white";
  if (picture) context.drawImage(picture, 0, 0, width, height);
  else context.fillRect(0, 0, width, height);
  return canvas.convertToBlob({ type, quality: 0.95 });
}
