import type { Element, Nodes, Text } from "hast";
import { characterFor, shownCharacters } from "../inside/plain-text.ts";
import { type Markup, parser, spanOf } from "./markup.ts";

/** One code unit of an element's plain text, and the source that it comes from. */
export interface WrittenCharacter {
  value: string;
  from: number;
  to: number;
  /** The inline elements around it, outermost first. */
  within: Element[];
  /** It is a space that the source writes as a line feed and indentation. */
  isFolded?: boolean;
}

const TOKEN = /&#?\w+;?|\r\n?|[\s\S]/g;

const textUnder = (node: Nodes): string =>
  "children" in node ? node.children.map(textUnder).join("") : node.type === "text" ? node.value : "";

function charactersOfText(source: string, text: Text, within: Element[]): WrittenCharacter[] {
  const { from: start, to: end } = spanOf(text);
  const all = [...source.slice(start, end).matchAll(TOKEN)].flatMap(({ 0: token, index }) => {
    const value = token.startsWith("&") ? textUnder(parser.parse(`<p>${token}`)) : token.replace(/\r\n?/, "\n");
    const [from, to] = [start + index, start + index + token.length];
    // "AT&T" holds no reference.
    if (value === token)
      return token.split("").map((value, at) => ({ value, from: from + at, to: from + at + 1, within }));
    return value.split("").map((value) => ({ value, from, to, within }));
  });
  // The parser drops a `pre`'s first line feed, and reads on across a stray end tag.
  let at = text.value.length;
  return all
    .reverse()
    .filter(({ value }) => value === text.value[at - 1] && at--)
    .reverse();
}

function charactersUnder(source: string, element: Element, within: Element[]): WrittenCharacter[] {
  return element.children.flatMap((child) => {
    if (child.type === "text") return charactersOfText(source, child, within);
    if (child.type !== "element") return [];
    const value = characterFor(child.tagName);
    return value ? [{ value, ...spanOf(child), within }] : charactersUnder(source, child, [...within, child]);
  });
}

/** An element's text as a frame shows it for typing. */
export function charactersOf({ source }: Markup, element: Element, keepsSpaces: boolean): WrittenCharacter[] {
  const written = charactersUnder(source, element, []);
  const shown = shownCharacters(written.map(({ value }) => value).join(""), keepsSpaces);
  return written.flatMap((character, index) => {
    const value = shown[index];
    if (!value) return [];
    if (value !== " " || character.value !== "\n") return { ...character, value };
    let { to } = character;
    for (let next = index + 1; shown[next] === "" && written[next]?.from === to; next++) to = written[next]?.to ?? to;
    return { ...character, value, to, isFolded: true };
  });
}
