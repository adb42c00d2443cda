import type { FilmSettings } from "./edit.ts";
import type { Span } from "./timeline.ts";

/** The music's level over time. It goes down just before a voice, stays down through short pauses, and fades out. */

export const DUCK = { level: 0.35, attack: 0.3, release: 0.7 };

export const musicFade = (seconds: number): number => Math.min(2, seconds / 2);

/** Joins speech whose pauses are too short for the music to come up and go down again. */
export function duckedSpans(speech: Span[]): Span[] {
  const spans: Span[] = [];
  for (const { from, to } of speech.toSorted((a, b) => a.from - b.from)) {
    const last = spans.at(-1);
    if (last && from - last.to < DUCK.attack + DUCK.release + 0.5) last.to = Math.max(last.to, to);
    else spans.push({ from, to });
  }
  return spans;
}

const clamp = (value: number): number => Math.min(Math.max(value, 0), 1);

export function musicLevelAt(
  { speech, seconds }: { speech: Span[]; seconds: number },
  { musicVolume, ducking }: Pick<FilmSettings, "musicVolume" | "ducking">,
  time: number,
): number {
  const depths = (ducking ? duckedSpans(speech) : []).map(({ from, to }) =>
    clamp(Math.min(1 + (time - from) / DUCK.attack, 1 - (time - to) / DUCK.release)),
  );
  return musicVolume * (1 - (1 - DUCK.level) * Math.max(0, ...depths)) * clamp((seconds - time) / musicFade(seconds));
}
