import type { CameraView, Motion, NamedMotion } from "./edit.ts";

export interface CameraMove {
  from: CameraView;
  to: CameraView;
  /** Whether it starts and stops gently. The named moves are slow, and run at one speed from cut to cut. */
  isEased: boolean;
}

const PUSH = 1.07;
const PAN = 1.15;
const EDGE = 0.5 / PAN;
const view = (zoom: number, x = 0.5, y = 0.5): CameraView => ({ x, y, zoom });

const NAMED: Record<NamedMotion, [CameraView, CameraView]> = {
  none: [view(1), view(1)],
  push: [view(1), view(PUSH)],
  pull: [view(PUSH), view(1)],
  "pan-left": [view(PAN, 1 - EDGE), view(PAN, EDGE)],
  "pan-right": [view(PAN, EDGE), view(PAN, 1 - EDGE)],
  "tilt-up": [view(PAN, 0.5, 1 - EDGE), view(PAN, 0.5, EDGE)],
  "tilt-down": [view(PAN, 0.5, EDGE), view(PAN, 0.5, 1 - EDGE)],
};

/** Moves a view's centre until it shows nothing beyond the picture. Any view between two such views is inside too. */
function inside({ x, y, zoom }: CameraView): CameraView {
  const clamp = (centre: number): number => Math.min(Math.max(centre, 0.5 / zoom), 1 - 0.5 / zoom);
  return { x: clamp(x), y: clamp(y), zoom };
}

export function moveOf(motion: Motion = "push"): CameraMove {
  if (typeof motion !== "string") return { from: inside(motion.from), to: inside(motion.to), isEased: true };
  const [from, to] = NAMED[motion];
  return { from, to, isEased: false };
}

/** The square part of the framed still that is seen, in fractions of its sides. `progress` runs from 0 to 1. */
export function windowAt(
  { from, to, isEased }: CameraMove,
  progress: number,
): { left: number; top: number; size: number } {
  const part = isEased ? progress * progress * (3 - 2 * progress) : progress;
  const between = (a: number, b: number): number => a + (b - a) * part;
  const size = between(1 / from.zoom, 1 / to.zoom);
  return { left: between(from.x, to.x) - size / 2, top: between(from.y, to.y) - size / 2, size };
}
