import type { NamedMotion, TransitionKind } from "./edit.ts";

/** A writer's words for transitions and camera moves, as the edit's own. The first pattern that matches counts. */

const TRANSITIONS: [RegExp, TransitionKind][] = [
  [/dissolve|cross[- ]?fade|叠化/i, "dissolve"],
  [/flash|white|闪白/i, "flash"],
  [/fade|black|淡[入出]|黑场/i, "fade"],
  [/wipe.*right/i, "wipe-right"],
  [/wipe|划像/i, "wipe-left"],
  [/(?:slide|push).*right/i, "slide-right"],
  [/(?:slide|push).*up/i, "slide-up"],
  [/(?:slide|push).*down/i, "slide-down"],
  [/slide|push/i, "slide-left"],
  [/iris/i, "iris"],
  [/\bcut\b|back to|none|切/i, "cut"],
];

const MOTIONS: [RegExp, NamedMotion][] = [
  [/(?:pan|track)\w*[- ](?:\w+ ){0,2}right(?! to left)|左.*右|右摇/i, "pan-right"],
  [/(?:pan|track)\w*[- ](?:\w+ ){0,2}left|左摇/i, "pan-left"],
  [/(?:tilt|pan|crane)\w*[- ]up|上摇/i, "tilt-up"],
  [/(?:tilt|pan|crane)\w*[- ]down|下摇/i, "tilt-down"],
  [/\bpull|(?:zoom|dolly)\w* out|拉/i, "pull"],
  [/\bpush|zoom|dolly|推/i, "push"],
  [/static|locked|still|hold|fixed|none|固定/i, "none"],
];

export const transitionNamed = (words: string): TransitionKind | undefined =>
  TRANSITIONS.find(([pattern]) => pattern.test(words))?.[1];

export const motionNamed = (words: string): NamedMotion | undefined =>
  /left to right/i.test(words) ? "pan-right" : MOTIONS.find(([pattern]) => pattern.test(words))?.[1];

/** The move that begins where another ends, so that the picture does not jump between the shots of a scene. */
export const REVERSE: Record<NamedMotion, NamedMotion> = {
  push: "pull",
  pull: "push",
  "pan-left": "pan-right",
  "pan-right": "pan-left",
  "tilt-up": "tilt-down",
  "tilt-down": "tilt-up",
  none: "none",
};
