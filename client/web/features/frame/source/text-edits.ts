import type { Element } from "hast";
import type { TextGesture, TextRange } from "../inside/messages.ts";
import { movedCaret, survivors } from "../inside/offsets.ts";
import { LINE_BREAK } from "../inside/plain-text.ts";
import { charactersOf, type WrittenCharacter } from "./characters.ts";
import {
  escapeText,
  indentBefore,
  insertion,
  type Markup,
  type Splice,
  spanOf,
  type WrittenElement,
} from "./markup.ts";

const LONGEST_REFERENCE = 32;

/** A range of the text that a frame showed, found in the source as it is now. */
interface Located {
  /** What is left of the range. Whatever others have typed into it is not among these. */
  chosen: WrittenCharacter[];
  before?: WrittenCharacter;
  after?: WrittenCharacter;
  /** Where typing goes: in the place of the first chosen character, or else behind the one before. */
  at: number;
}

export function locate(markup: Markup, element: WrittenElement, { text, from, to, keepsSpaces }: TextRange): Located {
  const characters = charactersOf(markup, element.node, keepsSpaces);
  const kept = survivors(text, characters.map(({ value }) => value).join(""));
  const chosen = kept.slice(from, to).flatMap((at) => characters[at ?? -1] ?? []);
  const [before, after] = [characters[movedCaret(kept, from) - 1], characters[movedCaret(kept, to)]];
  return { chosen, before, after, at: chosen[0]?.from ?? before?.to ?? after?.from ?? element.contentStart };
}

/** The stretches of source that these characters fill, with no tag inside any. */
function runsOf(characters: WrittenCharacter[]): WrittenCharacter[] {
  const runs: WrittenCharacter[] = [];
  for (const character of characters) {
    const last = runs.at(-1);
    if (last && character.from <= last.to) last.to = character.to;
    else runs.push({ ...character });
  }
  return runs;
}

export function replaceCharacters(
  { source }: Markup,
  { chosen, before, after, at }: Located,
  typed: string,
  keepsSpaces: boolean,
): Splice[] {
  const html = escapeText(typed.toWellFormed()).replaceAll(LINE_BREAK, keepsSpaces ? "\n" : "<br>");
  // A folded space would vanish at the edge of a line.
  const spaces = [before, after].flatMap((next) => (next?.isFolded ? { ...next, insert: " " } : []));
  // A bare "<" or "&" could begin markup with what now follows it.
  const lead = source.slice(Math.max(0, at - LONGEST_REFERENCE), at).match(/<$|&#?\w*$/)?.[0];
  const isBare = lead && before?.value === lead.at(-1);
  const bare = isBare ? [{ from: at - lead.length, to: at - lead.length + 1, insert: escapeText(lead.charAt(0)) }] : [];
  return [...spaces, ...bare, insertion(at, html), ...runsOf(chosen).map(({ from, to }) => ({ from, to, insert: "" }))];
}

const openingOf = (source: string, { data }: Element): string => {
  const { from, to } = spanOf({ position: data?.position?.opening });
  return source.slice(from, to).replace(/\sid=(?:"[^"]*"|'[^']*'|[^\s>]*)/, "");
};

/** Makes the range bold or italic, or plain if all of it already is. */
function formatting({ source }: Markup, { chosen }: Located, tag: "b" | "i"): Splice[] {
  const marked = ({ within }: WrittenCharacter): Element | undefined =>
    within.slice(-1).find(({ tagName }) => tagName === tag || tagName === { b: "strong", i: "em" }[tag]);
  const runs = runsOf(chosen);
  if (!runs.every(marked))
    return runs.flatMap((run) =>
      marked(run) ? [] : [insertion(run.from, `<${tag}>`), insertion(run.to, `</${tag}>`)],
    );
  return runs.flatMap((run) => {
    const element = marked(run);
    if (!element) return [];
    const { opening, closing } = element.data?.position ?? {};
    const [open, close] = [spanOf({ position: opening }), spanOf({ position: closing })];
    return [
      open.to === run.from ? { ...open, insert: "" } : insertion(run.from, `</${element.tagName}>`),
      close.from === run.to ? { ...close, insert: "" } : insertion(run.to, openingOf(source, element)),
    ];
  });
}

/** `continuesAt` is where the element that the person is now in begins, once the splices are made. */
export interface SplicedText {
  splices: Splice[];
  continuesAt?: number;
}

function splitting({ source }: Markup, item: WrittenElement, { before, after, at }: Located): SplicedText {
  const open = (before?.within ?? []).filter((element) => after?.within.includes(element));
  const ended = before?.within[open.length];
  const place = !before ? item.contentStart : ended ? spanOf(ended).to : at;
  const closing = `${open
    .map(({ tagName }) => `</${tagName}>`)
    .reverse()
    .join("")}</li>${indentBefore(source, item.start)}`;
  const opening = [item.node, ...open].map((element) => openingOf(source, element)).join("");
  return { splices: [insertion(place, closing + opening)], continuesAt: place + closing.length };
}

function joining({ elements }: Markup, item: WrittenElement): SplicedText {
  const former = elements.findLast(({ parent, start }) => parent === item.parent && start < item.start);
  if (former?.node.tagName !== "li") return { splices: [] };
  return { splices: [{ from: former.contentEnd, to: item.contentStart, insert: "" }], continuesAt: former.start };
}

export function editText(markup: Markup, element: WrittenElement, gesture: TextGesture): SplicedText {
  const range = locate(markup, element, gesture);
  switch (gesture.type) {
    case "type":
      return { splices: replaceCharacters(markup, range, gesture.insert, gesture.keepsSpaces) };
    case "format":
      return { splices: formatting(markup, range, gesture.tag) };
    case "split":
      return splitting(markup, element, range);
    case "join":
      return joining(markup, element);
    case "caret":
      return { splices: [] };
  }
}
