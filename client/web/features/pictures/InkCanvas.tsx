import { type PointerEvent, type ReactElement, useLayoutEffect, useRef } from "react";
import { paintStroke, type Stroke } from "./strokes.ts";

/** The ink on screen is no sharper than this, however large the picture. */
const LONGEST_SIDE = 1600;

interface InkProps {
  size: { width: number; height: number };
  strokes: Stroke[];
  pen: Omit<Stroke, "points">;
  onStroke(stroke: Stroke): void;
}

/** Shows the strokes, and takes new ones from a mouse, a finger or a stylus. */
export function InkCanvas({ size, strokes, pen, onStroke }: InkProps): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  /** The stroke under way, and the ink as it was before it. */
  const drawing = useRef<{ pointer: number; stroke: Stroke; before: OffscreenCanvas }>(undefined);
  const scale = LONGEST_SIDE / Math.max(size.width, size.height);
  const [width, height] = [Math.ceil(size.width * scale), Math.ceil(size.height * scale)];

  function paint(shown: Stroke[], over?: OffscreenCanvas): void {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    context.reset();
    if (over) context.drawImage(over, 0, 0);
    context.scale(scale, scale);
    for (const stroke of shown) paintStroke(context, stroke);
  }
  // biome-ignore lint/correctness/useExhaustiveDependencies: the size never changes
  useLayoutEffect(() => paint(strokes), [strokes]);

  function extend({ currentTarget, nativeEvent, pointerId }: PointerEvent<HTMLCanvasElement>): void {
    if (drawing.current?.pointer !== pointerId) return;
    const { stroke, before } = drawing.current;
    const box = currentTarget.getBoundingClientRect();
    const { clientX, clientY, pointerType, pressure } = nativeEvent;
    stroke.points.push({
      x: ((clientX - box.x) * size.width) / box.width,
      y: ((clientY - box.y) * size.height) / box.height,
      pressure: pointerType === "pen" ? pressure : 0.5,
    });
    paint([stroke], before);
  }

  function begin(event: PointerEvent<HTMLCanvasElement>): void {
    // A palm or a second finger must not take over the line.
    if (drawing.current || event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const before = new OffscreenCanvas(width, height);
    before.getContext("2d")?.drawImage(event.currentTarget, 0, 0);
    drawing.current = { pointer: event.pointerId, stroke: { ...pen, points: [] }, before };
    extend(event);
  }

  function end({ pointerId }: PointerEvent): void {
    if (drawing.current?.pointer !== pointerId) return;
    onStroke(drawing.current.stroke);
    drawing.current = undefined;
  }

  return (
    <canvas
      ref={canvas}
      width={width}
      height={height}
      aria-label="Drawing area"
      onPointerDown={begin}
      onPointerMove={extend}
      onPointerUp={end}
      onPointerCancel={end}
    />
  );
}
