import * as z from "zod";
import type { Node } from "../../../schema/node.ts";
import { Id, Label } from "../../../schema/values.ts";
import { validFields } from "../../values/valid-fields.ts";
import { possibleSpeaker, type Sheet } from "./script-lines.ts";

/**
 * Who speaks, and in which voice. A shot's voice is a cast voice, such as `female-2`, which each speech service maps
 * to one of its own, or else one service's own name for a voice.
 */

export const CAST_VOICES = [1, 2, 3, 4].flatMap((number) => [`female-${number}`, `male-${number}`]).sort();

/** A service's voices for characters, best first. */
export type VoiceList = Record<"female" | "male", string[]>;

const ShotSpeech = z.object({ speaker: Label, voice: Id, manner: Label }).partial();
export type ShotSpeech = z.infer<typeof ShotSpeech>;

export function speechOf(shot: Node | undefined): ShotSpeech {
  const { speaker, voice, manner } = shot?.params ?? {};
  return validFields(ShotSpeech, { speaker, voice, manner }, "params").fields;
}

export function voiceFrom(voices: VoiceList, voice: string): string {
  const [, kind, number] = voice.match(/^(female|male)-([1-9]\d*)$/) ?? [];
  if (kind !== "female" && kind !== "male") return voice;
  return voices[kind][(Number(number) - 1) % voices[kind].length] ?? voice;
}

const CAST_SHEET = /^(?:characters?|cast|角色|人物)/i;
const FEMALE =
  /\b(?:she|her|female|woman|girl|lady|mother|mum|mom|daughter|sister|wife|aunt|grandma|grandmother|queen|mrs|ms|miss)\b|[女她]/i;
const MALE =
  /\b(?:he|his|him|male|man|boy|father|dad|son|brother|husband|uncle|grandpa|grandfather|king|mr|sir)\b|[男他]/i;
const FEMININE_ENDING = /(?:a|ie|ine|elle|ette|[^aeor]y|ah|een|lyn|beth)$/i;

export const nameKey = (name: string): string => name.toLowerCase().replace(/^the /, "");

/** Each character's description, by `nameKey`. A character is a list item, a line or a heading of a cast sheet. */
export function castIn(sheets: Sheet[]): Map<string, string> {
  const entries = sheets
    .filter(({ title }) => CAST_SHEET.test(title))
    .flatMap(({ title, text }) => {
      const named = title.split(/[:：]/)[1];
      if (named?.trim()) return [`${named}\n${text}`];
      return text.split(/^#/m.test(text) ? /^#+ /m : /\n/);
    });
  return new Map(
    entries.flatMap((entry) => {
      const text = entry.replace(/^\s*(?:[-*]|\d+\.) |[*\\]/g, "").trim();
      const name = text.split(/[:：,，(（\n]| [-–—] /)[0]?.trim();
      return name ? [[nameKey(name), text.slice(name.length)] as const] : [];
    }),
  );
}

/**
 * Whether the word before a colon is a speaker. "Mara: Hello" and "Breaking: we won" look alike, so a name must be in
 * the cast, be in capitals, or be one of several in `lines`.
 */
export function speakerTest(cast: string[], lines: string[]): (name: string) => boolean {
  const isDialogue = lines.filter((line) => possibleSpeaker(line) || /^narrator\b/i.test(line)).length > 1;
  return (name) =>
    cast.some((member) => member === nameKey(name) || member.split(" ")[0] === nameKey(name)) ||
    (possibleSpeaker(`${name}: `) !== undefined && (isDialogue || /^\p{Lu}[^\p{Ll}]+$/u.test(name)));
}

/** Goes by the first telling word in the name or the description, and guesses from the name's ending without one. */
function kindOf(name: string, description: string): keyof VoiceList {
  const [female = -1, male = -1] = [FEMALE, MALE].map((words) => `${name} ${description}`.search(words));
  if (female < 0 && male < 0) return FEMININE_ENDING.test(name.split(" ")[0] ?? "") ? "female" : "male";
  return male < 0 || (female >= 0 && female < male) ? "female" : "male";
}

/** A voice for each speaker, by `nameKey`: the one that the cast states as "voice: NAME", or else the next unused. */
export function castVoices(speakers: string[], sheets: Sheet[]): Map<string, string> {
  const cast = [...castIn(sheets)];
  const parts = [...new Set(speakers.map(nameKey))].map((name) => {
    const [, about = ""] = cast.find(([member]) => member === name || member.split(" ")[0] === name) ?? [];
    return { name, about, stated: about.match(/\bvoice[:：] *([a-z]+[-_][a-z\d]+)\b/i)?.[1]?.toLowerCase() };
  });
  const taken = new Set(parts.map(({ stated }) => stated));
  const next = (kind: string, number = 1): string =>
    taken.has(`${kind}-${number}`) ? next(kind, number + 1) : `${kind}-${number}`;
  return new Map(
    parts.map(({ name, about, stated }) => {
      const isVoice = stated && /^(?:female|male)-\d|_/.test(stated);
      const voice = isVoice ? stated : next(kindOf(name, about));
      taken.add(voice);
      return [name, voice];
    }),
  );
}
