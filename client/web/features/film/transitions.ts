import type { CSSProperties } from "react";
import type { TransitionKind } from "../../../../projections/render/film/edit.ts";
import { type FilmTimeline, isDip, type Span } from "../../../../projections/render/film/timeline.ts";

/** The cut's transitions, in CSS. */

export const progressIn = ({ from, to }: Span, time: number): number =>
  Math.min(Math.max((time - from) / (to - from), 0), 1);

const SLIDES: Partial<Record<TransitionKind, [number, number]>> = {
  "slide-left": [-1, 0],
  "slide-right": [1, 0],
  "slide-up": [0, -1],
  "slide-down": [0, 1],
};

/** The styles of the two shots. The incoming one lies on top. */
export function blend(kind: TransitionKind, progress: number): { incoming: CSSProperties; outgoing?: CSSProperties } {
  const hidden = `${100 * (1 - progress)}%`;
  const slide = SLIDES[kind];
  if (slide) {
    const moved = (part: number): CSSProperties => ({
      translate: slide.map((sign) => `${100 * sign * part}%`).join(" "),
    });
    return { incoming: moved(progress - 1), outgoing: moved(progress) };
  }
  if (kind === "wipe-left") return { incoming: { clipPath: `inset(0 0 0 ${hidden})` } };
  if (kind === "wipe-right") return { incoming: { clipPath: `inset(0 ${hidden} 0 0)` } };
  if (kind === "iris") return { incoming: { clipPath: `circle(${71 * progress}%)` } };
  return { incoming: { opacity: progress } };
}

/** The colour over the whole picture, during a fade or a flash. */
export function dipAt({ shots, fadeOut }: FilmTimeline, time: number): CSSProperties | undefined {
  if (fadeOut && time > fadeOut.from) return { background: "black", opacity: progressIn(fadeOut, time) };
  for (const { transition, from: cut } of shots) {
    if (!transition || !isDip(transition.kind) || time < transition.from || time >= transition.to) continue;
    const opacity =
      time < cut ? progressIn({ ...transition, to: cut }, time) : 1 - progressIn({ ...transition, from: cut }, time);
    return { background: transition.kind === "flash" ? "white" : "black", opacity };
  }
}
