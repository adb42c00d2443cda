import { type CameraMove, moveOf } from "./camera.ts";
import {
  type FilmOverlay,
  FilmResolution,
  type FilmSettings,
  type FrameSize,
  frameOf,
  type ShotEdit,
  type Sound,
  type TransitionKind,
} from "./edit.ts";
import { type Cue, cuesOf, cuesWithin, FRAME_RATE, inFrames, readingTime, type Trim } from "./timing.ts";

/**
 * Lays an edit out in time. The renderer, the exports and the studio's player all follow this one timeline.
 *
 * Shots lie end to end, so a transition never changes the film's length or overlaps two voices:
 *
 *   dissolve, wipe, slide, iris   AAAAAAAA|aaa        A plays on, or holds its last frame, as B comes in
 *                                         |BBBBBBBB
 *   fade, flash                   AAAAAA>>|<<BBBBBB   half before the cut, and half after it
 */

export interface EditedShot extends ShotEdit {
  node: string;
  name: string;
  isStill: boolean;
  /** Its subtitles. */
  words: string;
  /** A video's length, if it is known. */
  length?: number;
  /** The length of a clip's voice. */
  spoken?: number;
  resolution?: FilmResolution;
  trim: Trim;
}

export interface Edit<Shot extends EditedShot = EditedShot> {
  shots: Shot[];
  settings: FilmSettings;
}

/** Seconds from the film's start. */
export interface Span {
  from: number;
  to: number;
}

export interface TimedShot<Shot extends EditedShot = EditedShot> extends Span {
  source: Shot;
  /** Where in its source it begins. */
  start: number;
  seconds: number;
  /** For a still. */
  move: CameraMove;
  /** Into this shot. A straight cut has none. */
  transition?: Span & { kind: Exclude<TransitionKind, "cut"> };
}

export type TimedOverlay = Omit<FilmOverlay, "at" | "seconds"> & Span;
/** Unless it loops, it stops at its own end if that comes before `to`. */
export type TimedSound = Span & { node: string; volume: number; loops: boolean };

export interface FilmTimeline<Shot extends EditedShot = EditedShot> {
  seconds: number;
  frame: FrameSize;
  shots: TimedShot<Shot>[];
  cues: Cue[];
  overlays: TimedOverlay[];
  sounds: TimedSound[];
  /** Where a voice is heard. */
  speech: Span[];
  fadeOut?: Span;
  /** Overlays and sounds that begin after their shot or the film has ended, and so are left out. */
  late: { shot?: Shot; item: FilmOverlay | Sound }[];
}

export const TRANSITION_SECONDS = 0.75;
export const OVERLAY_FADE_SECONDS = 0.3;
const PAUSE_AFTER_VOICE_SECONDS = 0.5;

/** Whether a transition passes through a colour, and so never shows two shots at once. */
export const isDip = (kind: TransitionKind): kind is "fade" | "flash" => kind === "fade" || kind === "flash";

/**
 * A clip lasts as stated, or else as long as its video, its voice or the time to read its words. With `fitsVoice` it
 * lasts at least as long as its voice.
 */
export function clipSeconds(clip: {
  seconds?: number;
  length?: number;
  spoken?: number;
  words: string;
  fitsVoice?: boolean;
}): number {
  const voiced = clip.spoken ? clip.spoken + PAUSE_AFTER_VOICE_SECONDS : undefined;
  const seconds = clip.seconds ?? clip.length ?? voiced ?? readingTime(clip.words);
  return inFrames(clip.fitsVoice ? Math.max(seconds, voiced ?? 0) : seconds);
}

/** The part of its source that a shot shows. It is empty if the trim leaves nothing. */
export function rangeOf({ trim, words, length = trim.end ?? readingTime(words) }: EditedShot): Span {
  return { from: trim.start ?? 0, to: Math.min(trim.end ?? length, length) };
}

const onFrame = (seconds: number): number => Math.round(seconds * FRAME_RATE) / FRAME_RATE;

/** No transition takes more than half of a shot, so two never meet. The first shot comes in from black. */
function transitionInto(shot: TimedShot, before: TimedShot | undefined, film: FilmSettings): TimedShot["transition"] {
  const { kind = "cut", seconds = TRANSITION_SECONDS } = shot.source.transition ?? (before && film.transition) ?? {};
  if (kind === "cut") return undefined;
  const within = (wanted: number, { seconds: length }: TimedShot): number =>
    Math.min(onFrame(wanted), Math.floor(Math.round(length * FRAME_RATE) / 2) / FRAME_RATE);
  const isSplit = before && isDip(kind);
  const from = shot.from - (isSplit ? within(seconds / 2, before) : 0);
  const to = shot.from + within(isSplit ? seconds / 2 : seconds, shot);
  return to > from ? { kind: before || isDip(kind) ? kind : "fade", from, to } : undefined;
}

export function timelineOf<Shot extends EditedShot>({ shots: sources, settings }: Edit<Shot>): FilmTimeline<Shot> {
  const shots: TimedShot<Shot>[] = [];
  const cues: Cue[] = [];
  const speech: Span[] = [];
  for (const source of sources) {
    const { from: start, to: end } = rangeOf(source);
    const before = shots.at(-1);
    const [from, seconds] = [before?.to ?? 0, inFrames(end - start)];
    const shot = { source, start, seconds, from, to: onFrame(from + seconds), move: moveOf(source.motion) };
    shots.push({ ...shot, transition: transitionInto(shot, before, settings) });

    const { words, spoken, length = end } = source;
    const read = cuesOf(words, Math.min(length, (spoken ?? length) + PAUSE_AFTER_VOICE_SECONDS));
    cues.push(...cuesWithin(cuesWithin(read, start, Math.min(end, start + seconds)), -from, Infinity));
    if (spoken && spoken > start && source.volume !== 0)
      speech.push({ from, to: Math.min(from + spoken - start, shot.to) });
  }

  const seconds = shots.at(-1)?.to ?? 0;
  const made = FilmResolution.options.findLast((each) => sources.some(({ resolution }) => resolution === each));
  const timeline: FilmTimeline<Shot> = {
    seconds,
    frame: frameOf(settings.shape, settings.resolution ?? made),
    shots,
    cues,
    speech,
    overlays: [],
    sounds: [],
    late: [],
    ...(settings.fadeOut && {
      fadeOut: { from: Math.max(shots.at(-1)?.from ?? 0, seconds - settings.fadeOut), to: seconds },
    }),
  };
  for (const shot of shots) place(timeline, shot.source, shot, shot.source);
  place(timeline, settings, { from: 0, to: seconds });
  return timeline;
}

/** An overlay ends with its shot unless it states a length. A sound rings on into the next shots. */
function place<Shot extends EditedShot>(
  timeline: FilmTimeline<Shot>,
  { overlays = [], sounds = [] }: Pick<ShotEdit, "overlays" | "sounds">,
  span: Span,
  shot?: Shot,
): void {
  for (const item of [...overlays, ...sounds]) {
    const { at = 0, seconds, ...rest } = item;
    const from = span.from + at;
    const until = (otherwise: number): number => Math.min(seconds ? from + seconds : otherwise, timeline.seconds);
    if (from >= span.to) timeline.late.push({ shot, item });
    else if ("node" in rest)
      timeline.sounds.push({ node: rest.node, volume: rest.volume ?? 1, loops: !!seconds, from, to: until(Infinity) });
    else timeline.overlays.push({ ...rest, from, to: until(span.to) });
  }
}
