import { isDesigned } from "../../../../projections/render/deck/deck.ts";
import { LINE_BREAK } from "../frame/inside/plain-text.ts";
import { charactersOf, type WrittenCharacter } from "../frame/source/characters.ts";
import { appending, escapeText, insertion, readMarkup, type Splice } from "../frame/source/markup.ts";
import { replaceCharacters } from "../frame/source/text-edits.ts";
import { labelledNotesIn } from "./markdown-parts.ts";

/** A slide's speaker notes as plain text, and the splices in its source that make an edit of them. */
export interface EditableNotes {
  text: string;
  edit(change: Splice): Splice[];
}

function designedNotes(source: string): EditableNotes {
  const markup = readMarkup(source);
  const aside = markup.elements.find(
    ({ node }) => node.tagName === "aside" && /(?:^|,)notes(?:,|$)/.test(`${node.properties.className}`),
  );
  if (!aside) {
    const html = (text: string): string => `<aside class="notes">${escapeText(text).replaceAll("\n", "<br>")}</aside>`;
    return { text: "", edit: ({ insert }) => [appending(markup, html(insert))] };
  }
  const blocks = markup.elements.filter(
    ({ node, start, end }) => start > aside.start && end <= aside.end && /^(?:p|li)$/.test(node.tagName),
  );
  const outermost = blocks.filter(({ start }) => !blocks.some((other) => other.start < start && start < other.end));
  const lines = outermost.length > 0 ? outermost : [aside];
  const characters = lines.flatMap(({ node, contentEnd }, index): WrittenCharacter[] => {
    const next = lines[index + 1];
    const lineEnd = next ? [{ value: LINE_BREAK, from: contentEnd, to: next.contentStart, within: [] }] : [];
    return [...charactersOf(markup, node, false), ...lineEnd];
  });
  return {
    text: characters
      .map(({ value }) => value)
      .join("")
      .replaceAll(LINE_BREAK, "\n"),
    edit({ from, to, insert }) {
      const [chosen, before, after] = [characters.slice(from, to), characters[from - 1], characters[to]];
      const at = chosen[0]?.from ?? before?.to ?? after?.from ?? lines[0]?.contentStart ?? 0;
      return replaceCharacters(markup, { chosen, before, after, at }, insert.replaceAll("\n", LINE_BREAK), false);
    },
  };
}

function markdownNotes(source: string): EditableNotes {
  const labelled = labelledNotesIn(source);
  const [start, end] =
    (labelled ? [labelled.from, labelled.to] : source.match(/(?:^|\n)<!-- ?([\s\S]*?) ?-->\s*$/d)?.indices?.[1]) ?? [];
  if (start === undefined)
    return { text: "", edit: ({ insert }) => [insertion(source.length, `\n\nNotes: ${insert}`)] };
  const text = source.slice(start, end);
  return {
    text,
    edit({ from, to, insert }) {
      if (labelled && !insert && to - from === text.length) return [{ from: labelled.start, to: labelled.to, insert }];
      // "-->" would end a comment, and put the rest of the notes on the slide.
      const endsComment = !labelled && (text.slice(0, from) + insert + text.slice(to)).includes("-->");
      if (endsComment)
        return [
          {
            from: source.lastIndexOf("<!--", start),
            to: source.length,
            insert: `\nNotes: ${text.slice(0, from)}${insert}${text.slice(to)}`,
          },
        ];
      return [{ from: start + from, to: start + to, insert }];
    },
  };
}

export const notesIn = (text: string): EditableNotes =>
  isDesigned({ text }) ? designedNotes(text) : markdownNotes(text);
