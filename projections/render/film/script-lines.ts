import { invalid, Refused } from "../../../schema/refusal.ts";

/** What one line of a script says, whether the script is Fountain or Markdown. */

export type ScriptLine =
  | { kind: "speech"; text: string; speaker?: string; manner?: string }
  | { kind: "seconds"; seconds: number }
  | { kind: keyof typeof LABELS | "still"; text: string };

export interface ScriptScene {
  title: string;
  lines: ScriptLine[];
}

/** A description of the characters or the places, which the shots share. */
export interface Sheet {
  title: string;
  text: string;
}

/** A script as its format's reader gives it, before its scenes are split into shots. */
export interface ScriptScenes {
  title?: string;
  sheets: Sheet[];
  scenes: ScriptScene[];
  /** Text that belongs to no scene. */
  unplaced: string[];
}

export const SHEET = /^(?:characters?|cast|locations?|settings?|角色|人物|场景设定)(?:$|\s*[:：])/i;
export const SLUG = /^(?:INT|EXT|EST|INT\.?\/EXT|I\/E)[. ]/;

const LABELS = {
  visual: /^(?:visuals?|picture|image|action|video|b-roll|setting|location|画面)$/i,
  camera: /^(?:camera|motion|move|镜头运动|运镜)$/i,
  sound: /^(?:sfx|fx|sound(?: effects?)?|ambien(?:ce|t)|音效)$/i,
  music: /^(?:music|score|bgm|音乐|配乐)$/i,
  transition: /^(?:transition(?: out)?|转场)$/i,
  entrance: /^transition in$/i,
  title: /^(?:title(?: card)?|(?:on[- ]?screen )?text|text on screen|on[- ]?screen|标题)$/i,
  "lower-third": /^(?:super|lower[- ]third|chyron|caption)$/i,
  note: /^(?:notes?|todo|备注)$/i,
};
const NARRATION = /^(?:narration|narrator|voice(?:[- ]?over)?|v\.?o\.?|dialog(?:ue)?|旁白|台词)$/i;
const DURATION = /^(?:duration|length|时长)$/i;
/** Words that open a spoken sentence with a colon, and are nobody's name. */
const LEAD_IN =
  /^(?:(?:step|tip|fact|rule|part|day|lesson|reason|chapter)\b.*|remember|warning|important|example|question|answer|result|problem|solution|first|second|third|next|finally|today|now|new|introducing)$/i;
const NAME = /^(?:\p{Lu}[\p{L}.'’-]*(?: (?:\p{Lu}[\p{L}.'’-]*|#?\d+)){0,2}|[\p{sc=Han}\p{sc=Hangul}]{1,4})$/u;
const LABELLED = /^([^:：()（）]{1,40}?)\s*((?:[(（][^()（）]*[)）]\s*)*)(?::(?!\d|\/\/)|：)\s*(.*)$/;
const BARE_TRANSITION = /^(?:FADE (?:IN|OUT|TO BLACK)[.:]?|CUT TO BLACK[.:]?|[A-Z ]+ TO:)$/;
const ASIDE = /^[(（[]([^()（）[\]]*)[)）\]]\s*/;
/** Says where a voice comes from, and not how it sounds. */
const EXTENSION = /^(?:v\.?o\.?|o\.?[sc]\.?|cont['’]?d\.?|off(?:[- ]screen)?)$/i;
const SECONDS = String.raw`(\d+(?:[.,]\d+)?)\s*(?:s|secs?|seconds?|秒)`;
/** "(1980s)" is a decade. */
const TIMED = new RegExp(String.raw`\s?[(（[](?!\d{4})${SECONDS}[)）\]]`, "i");

const secondsLines = (digits: string | undefined): ScriptLine[] =>
  digits ? [{ kind: "seconds", seconds: Number(digits.replace(",", ".")) }] : [];

export const sceneHeaded = (heading: string): ScriptScene => ({
  title: heading.replace(TIMED, "").trim(),
  lines: secondsLines(heading.match(TIMED)?.[1]),
});

/** Splits "MARA (V.O.) (softly)" into the speaker and the manner. A narrator is no character. */
export function readCue(cue: string): { speaker?: string; manner?: string } {
  const [name = "", ...asides] = cue.split(/[()（）]/).map((part) => part.trim());
  const manner = asides.filter((aside) => aside && !EXTENSION.test(aside)).join(", ");
  return { ...(name && !NARRATION.test(name) && { speaker: name }), ...(manner && { manner }) };
}

/** The name before a line's colon, if it could be a speaker's. */
export function possibleSpeaker(line: string): string | undefined {
  const [, label = "", , said] = line.match(LABELLED) ?? [];
  const isDirection = [DURATION, LEAD_IN, ...Object.values(LABELS)].some((pattern) => pattern.test(label));
  return said !== undefined && NAME.test(label) && !isDirection ? label : undefined;
}

function speech(cue: string, said: string): ScriptLine[] {
  const untimed = said.replace(TIMED, "").trim();
  const text = untimed.replace(ASIDE, "").replace(/^["“]([^"“”]*)["”]$/, "$1");
  const { speaker, manner } = readCue(`${cue} (${untimed.match(ASIDE)?.[1] ?? ""})`);
  return [...secondsLines(said.match(TIMED)?.[1]), { kind: "speech", text, speaker, manner }];
}

/** A direction or a speech that says what it is, such as "SFX: a door" or "Mara: Hello". Any other line gives nothing. */
export function readLabelled(line: string, isSpeaker: (name: string) => boolean): ScriptLine[] | undefined {
  if (BARE_TRANSITION.test(line)) return [{ kind: "transition", text: line }];
  const inner = line.replace(ASIDE, "") === "" ? line.slice(1, -1) : line;
  const [, label = "", asides = "", text = ""] = inner.match(LABELLED) ?? [];
  if (DURATION.test(label)) {
    const digits = text.match(new RegExp(`^${SECONDS}?\\.?$`, "i"))?.[1] ?? text.match(/^\d+(?:[.,]\d+)?$/)?.[0];
    if (!digits) throw new Refused(invalid(`"${line}" is not a length. Write it like "Duration: 4s".`));
    return secondsLines(digits);
  }
  const kind = (Object.keys(LABELS) as (keyof typeof LABELS)[]).find((each) => LABELS[each].test(label));
  if (kind) return text ? [{ kind, text }] : [];
  return label && (NARRATION.test(label) || isSpeaker(label)) ? speech(label + asides, text) : undefined;
}

/** A line without a label, where such lines are spoken. One that is all in brackets is a direction. */
export function readUnlabelled(line: string): ScriptLine[] {
  const untimed = line.replace(TIMED, "").trim();
  const isSeen = SLUG.test(untimed) || untimed.replace(ASIDE, "") === "";
  const said: ScriptLine = isSeen
    ? { kind: "visual", text: untimed.replace(ASIDE, "$1") }
    : { kind: "speech", text: untimed };
  return [...secondsLines(line.match(TIMED)?.[1]), ...(untimed ? [said] : [])];
}
