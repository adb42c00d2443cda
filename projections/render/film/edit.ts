import * as z from "zod";
import { Id, Label } from "../../../schema/values.ts";
import { LONGEST_SHOT_SECONDS, MOST_SHOTS, Seconds, Trims } from "./timing.ts";

/**
 * What the `params` of a shot and of a cut can say. Times are in seconds.
 *
 *   shot.params (ShotParams) --make_clip--> clip.params.edit (ShotEdit)
 *                                                 | overridden, field by field, by
 *   cut.params (FilmSettings) ............. cut.params.edits[the clip's or still's id]
 *
 * A cut's shots and its music are its `dependency` edges. Sounds and overlaid pictures are named by node id, and
 * rendering makes their edges.
 */

export const MOST_PER_SHOT = 12;
const Moment = z
  .number()
  .min(0)
  .max(MOST_SHOTS * LONGEST_SHOT_SECONDS);
const Fraction = z.number().min(0).max(1);
const Volume = z.number().min(0).max(4);

export const FilmShape = z.enum(["landscape", "portrait", "square"]).default("landscape");
export type FilmShape = z.infer<typeof FilmShape>;
export const FilmResolution = z.enum(["360p", "720p", "1080p"]);
export type FilmResolution = z.infer<typeof FilmResolution>;

export interface FrameSize {
  width: number;
  height: number;
}

export function frameOf(shape: FilmShape, resolution: FilmResolution = "720p"): FrameSize {
  const short = Number.parseInt(resolution, 10);
  const long = (short * 16) / 9;
  return { width: shape === "landscape" ? long : short, height: shape === "portrait" ? long : short };
}

/** `fade` goes through black and `flash` through white. A wipe or a slide is named for the way that it moves. */
export const TransitionKind = z.enum([
  "cut",
  "dissolve",
  "fade",
  "flash",
  "wipe-left",
  "wipe-right",
  "slide-left",
  "slide-right",
  "slide-up",
  "slide-down",
  "iris",
]);
export type TransitionKind = z.infer<typeof TransitionKind>;
export const ShotTransition = z.strictObject({ kind: TransitionKind, seconds: z.number().min(0.1).max(5).optional() });
export type ShotTransition = z.infer<typeof ShotTransition>;

/** What the camera sees of a framed still: the point that it is centred on, as far as the edges allow, and its zoom. */
export const CameraView = z.strictObject({ x: Fraction, y: Fraction, zoom: z.number().min(1).max(4) });
export type CameraView = z.infer<typeof CameraView>;
export const NamedMotion = z.enum(["push", "pull", "pan-left", "pan-right", "tilt-up", "tilt-down", "none"]);
export type NamedMotion = z.infer<typeof NamedMotion>;
export const Motion = z
  .union([NamedMotion.meta({ default: "push" }), z.strictObject({ from: CameraView, to: CameraView })])
  .describe("The camera's move over a still. x and y are the view's centre, from 0 to 1");
export type Motion = z.infer<typeof Motion>;

export const OverlayPlace = z.enum(["center", "top", "bottom", "top-left", "top-right", "bottom-left", "bottom-right"]);
export type OverlayPlace = z.infer<typeof OverlayPlace>;

export const FilmOverlay = z
  .strictObject({
    text: Label,
    detail: Label.describe("A smaller second line"),
    style: z.enum(["title", "lower-third", "label"]).describe("Of the text. Default: title"),
    picture: Id.describe('In place of text: a picture node, or "logo" for the brand\'s'),
    width: z.number().min(0.02).max(1).describe("The picture's share of the frame's width"),
    place: OverlayPlace,
    at: Moment,
    seconds: Moment.min(0.25).describe("Default: to the end"),
  })
  .partial()
  .refine(({ text, picture }) => !text !== !picture, "needs either text or a picture");
export type FilmOverlay = z.infer<typeof FilmOverlay>;

export const Sound = z.strictObject({
  node: Id.describe("An audio node"),
  at: Moment.optional(),
  seconds: Moment.min(0.1).optional().describe("Loops or cuts it to this length. Default: it plays once"),
  volume: Volume.optional(),
});
export type Sound = z.infer<typeof Sound>;

/** How one shot appears in the cut. Its overlays and sounds are timed from where it begins there, after any trim. */
export const ShotEdit = z
  .strictObject({
    transition: ShotTransition.describe("Into this shot"),
    motion: Motion,
    overlays: z.array(FilmOverlay).max(MOST_PER_SHOT),
    sounds: z.array(Sound).max(MOST_PER_SHOT),
    volume: Volume.describe("Of its own sound"),
  })
  .partial();
export type ShotEdit = z.infer<typeof ShotEdit>;

/** What is read of a shot's `params`. Other fields are left alone. */
export const ShotParams = ShotEdit.extend({ seconds: Seconds.optional() });
export type ShotParams = z.infer<typeof ShotParams>;

/** The settings of `cut_film`, which are stored as the cut's `params`. */
export const FilmSettings = z.object({
  trims: Trims.optional().describe("By node id: the seconds at which a shot starts and ends"),
  edits: z.record(z.string(), ShotEdit).optional().describe("By node id. Times count from the shot's start"),
  transition: ShotTransition.optional().describe("Between shots that name none. Default: a cut"),
  fadeOut: z.number().min(0).max(5).optional().describe("Seconds of fading to black at the end"),
  overlays: z.array(FilmOverlay).max(MOST_PER_SHOT).optional().describe("Timed from the film's start"),
  sounds: z.array(Sound).max(MOST_PER_SHOT).optional().describe("Timed from the film's start"),
  subtitles: z.enum(["burned", "track", "none"]).default("burned"),
  musicVolume: Fraction.default(0.35),
  ducking: z.boolean().default(true).describe("Lowers the music under speech"),
  evenLoudness: z.boolean().default(true).describe("Brings each shot, the music and the whole to one loudness"),
  shape: FilmShape,
  resolution: FilmResolution.optional().describe("Default: the highest that a clip was made in, or 720p"),
});
export type FilmSettings = z.infer<typeof FilmSettings>;

/** A stored cut whose `params` lack these settings was mixed without them, and is cut again the same way. */
export const UNSTATED_SETTINGS = { ducking: false, evenLoudness: false } satisfies Partial<FilmSettings>;
