import { Fountain, InlineLexer } from "fountain-js";
import { castIn, speakerTest } from "./casting.ts";
import {
  readCue,
  readLabelled,
  type ScriptLine,
  type ScriptScene,
  type ScriptScenes,
  SHEET,
  type Sheet,
  SLUG,
  sceneHeaded,
} from "./script-lines.ts";

/** Reads Fountain. Action is seen and dialogue is spoken. Notes, synopses, sections and the boneyard stay out. */

const NOTE = String.raw`\[\[(?:(?!\n\n|\[\[)[^])*?\]\]`;
const NOTES = new RegExp(String.raw`^[ \t]*${NOTE}[ \t]*\n| ?${NOTE}`, "gm");
const TITLE_PAGE = /^\s*(?:title|credit|authors?|source|draft date):/i;
const CUE = /\n\n[\p{Lu}@][^\p{Ll}\n:]*\n\S/u;
const PICTURE = /^!?\[[^\]]*\]\(<?([^<>]+)>?\)$/;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'" };

/** For a script whose name does not say. Markdown gives each shot a heading, and may have a scene line under each. */
export function looksLikeFountain(text: string): boolean {
  const lines = text.split("\n").map((line) => line.trim());
  const scenes = lines.filter((line) => SLUG.test(line) || /^(?:int|ext)\. |^\.\p{Lu}{2}/u.test(line)).length;
  const afterSheets = lines.slice(
    lines.some((line) => SHEET.test(line.replace(/^#+ */, ""))) ? lines.findIndex((line) => SLUG.test(line)) : 0,
  );
  const headings = afterSheets.filter((line) => line.startsWith("##")).length;
  const hasCues = CUE.test(text);
  if (TITLE_PAGE.test(text) && (scenes > 0 || (headings === 0 && hasCues))) return true;
  return scenes > 0 && (headings === 0 || (hasCues && scenes > headings) || /^(?:= |\/\*|\[\[)/m.test(text));
}

/** Without emphasis and escapes. The library gives them as HTML. */
const plain = (text: string): string =>
  InlineLexer.reconstruct(text)
    .replaceAll("<br />", "\n")
    .replace(/<[^>]*>/g, "")
    .replace(/&(amp|lt|gt|quot|#39);/g, (_, name: string) => ENTITIES[name] ?? "")
    .trim();

/** The library finds a note, a section, a synopsis or a scene heading only where it is a paragraph by itself. */
const spaced = (text: string): string =>
  text
    .replace(NOTES, "")
    .split("\n")
    .map((line) => (SLUG.test(line) || /^[ \t]*(?:#+ |=)/.test(line) ? `\n${line}\n` : line.replace(/(?<=\S)\s+$/, "")))
    .join("\n");

export function readFountain(script: string): ScriptScenes {
  const { title, tokens } = new Fountain().parse(spaced(script), true);
  const opening: ScriptScene = { title: "", lines: [] };
  const scenes = [opening];
  const sheets: Sheet[] = [];
  let sheet: Sheet | undefined;
  let cue: ReturnType<typeof readCue> = {};
  let isSpeaker = speakerTest([], []);

  const action = (line: string): ScriptLine[] => {
    const still = line.match(PICTURE)?.[1];
    if (still) return [{ kind: "still", text: still }];
    const text = plain(line);
    return readLabelled(text, isSpeaker) ?? (text ? [{ kind: "visual", text }] : []);
  };

  for (const { type, text = "", is_title, depth = 1 } of tokens) {
    const { lines } = scenes.at(-1) ?? opening;
    if (is_title) continue;
    if (type === "scene_heading") {
      scenes.push(sceneHeaded(plain(text)));
      if (sheet) isSpeaker = speakerTest([...castIn(sheets).keys()], []);
      sheet = undefined;
    } else if (type === "section" && SHEET.test(text)) {
      sheet = { title: text, text: "" };
      sheets.push(sheet);
    } else if (sheet && type !== "synopsis" && type !== "transition" && text !== "FADE IN:") {
      if (type === "section" && depth === 1) sheet = undefined;
      else sheet.text = `${sheet.text}\n\n${type === "section" ? `${"#".repeat(depth)} ` : ""}${text}`.trim();
    } else if (type === "character") {
      // "SFX: THUNDER" above another line has the form of a character's name.
      const direction = readLabelled(plain(text), isSpeaker);
      lines.push(...(direction ?? []));
      cue = direction ? {} : readCue(plain(text));
      if (!direction) cue.speaker ??= "";
    } else if (type === "parenthetical") cue = { ...cue, manner: readCue(plain(text)).manner };
    else if (type === "dialogue" && cue.speaker === undefined) lines.push(...text.split("\n").flatMap(action));
    else if (type === "dialogue" || type === "lyrics")
      lines.push({ kind: "speech", ...cue, text: type === "lyrics" ? plain(text) : plain(text).replace(/\n+/g, " ") });
    else if (type === "dialogue_end") cue = {};
    else if (type === "transition") lines.push({ kind: "transition", text: plain(text) });
    else if (type === "centered") lines.push({ kind: "title", text: plain(text) });
    else if (type === "action") lines.push(...text.split("\n").flatMap((line) => action(line.trim())));
  }
  return { title: title || undefined, sheets, scenes, unplaced: [] };
}
