import type { Brand } from "../../../schema/brand.ts";
import type { FilmTimeline, TimedOverlay } from "./timeline.ts";

/** In pixels of 720p. */
const LARGEST = { width: 180, height: 56 };

/** A brand's logo stays in the corner from the first frame to the last, unless the edit places it itself. */
export function cornerLogo({ frame, seconds, overlays }: FilmTimeline, { logo }: Brand = {}): TimedOverlay[] {
  if (!logo || overlays.some(({ picture }) => picture === "logo")) return [];
  const width = Math.min(LARGEST.width, (LARGEST.height * logo.width) / logo.height);
  const unit = Math.min(frame.width, frame.height) / 720;
  return [{ picture: "logo", width: (width * unit) / frame.width, from: 0, to: seconds }];
}
