import { type CSSProperties, type KeyboardEvent, type PointerEvent, type ReactElement, useRef } from "react";
import { type Box, boundsOf, type Point } from "../../../../projections/values/geometry.ts";
import type { Comment } from "../../../../schema/comment.ts";

/** A tap marks this much of the picture. */
const SPOT = 0.12;
const STEP = 0.02;

const clamped = (value: number, limit = 1): number => Math.min(limit, Math.max(0, value));

function inside(box: Box): Box {
  const [width, height] = [clamped(Math.max(STEP, box.width)), clamped(Math.max(STEP, box.height))];
  return { x: clamped(box.x, 1 - width), y: clamped(box.y, 1 - height), width, height };
}

export const spotAt = ({ x, y }: Point): Box => inside({ x: x - SPOT / 2, y: y - SPOT / 2, width: SPOT, height: SPOT });

const placed = ({ x, y, width, height }: Box): CSSProperties => ({
  left: `${x * 100}%`,
  top: `${y * 100}%`,
  width: `${width * 100}%`,
  height: `${height * 100}%`,
});

function fractionOf({ currentTarget, clientX, clientY }: PointerEvent): Box {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  return { x: clamped((clientX - left) / width), y: clamped((clientY - top) / height), width: 0, height: 0 };
}

interface RegionsProps<Thread> {
  threads: Thread[];
  current?: string;
  draft?: Box;
  onDraw?(region: Box): void;
  onShow(thread: NoInfer<Thread>): void;
}

/** An overlay on a picture that shows commented regions and lets the user draw one. Coordinates are fractions of it. */
export function Regions<Thread extends Pick<Comment, "id" | "text" | "pin">>({
  threads,
  current,
  draft,
  onDraw,
  onShow,
}: RegionsProps<Thread>): ReactElement {
  const start = useRef<Box>(undefined);
  function press(event: PointerEvent): void {
    if (!onDraw || event.target !== event.currentTarget) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    start.current = fractionOf(event);
    onDraw(spotAt(start.current));
  }
  function drag(event: PointerEvent): void {
    const box = start.current && boundsOf([start.current, fractionOf(event)]);
    if (box && box.width + box.height > 2 * STEP) onDraw?.(inside(box));
  }
  function steer(event: KeyboardEvent): void {
    if (!draft || !event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const across = /Left|Right/.test(event.key);
    const field = event.shiftKey ? (across ? "width" : "height") : across ? "x" : "y";
    onDraw?.(inside({ ...draft, [field]: draft[field] + (/Left|Up/.test(event.key) ? -STEP : STEP) }));
  }
  return (
    <div
      className="regions"
      data-drawable={onDraw && ""}
      onPointerDown={press}
      onPointerMove={drag}
      onLostPointerCapture={() => {
        start.current = undefined;
      }}
    >
      {threads.map(
        (thread) =>
          thread.pin?.region && (
            <button
              key={thread.id}
              type="button"
              className="region"
              style={placed(thread.pin.region)}
              aria-label={`Region: ${thread.text.slice(0, 80)}`}
              aria-current={thread.id === current || undefined}
              onClick={() => onShow(thread)}
            />
          ),
      )}
      {draft && (
        <button
          type="button"
          className="region region-draft"
          style={placed(draft)}
          aria-label="Your region. The arrow keys move it, and with Shift resize it."
          onKeyDown={steer}
        />
      )}
    </div>
  );
}
