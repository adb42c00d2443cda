import { useEffect, useRef } from "react";
import { readSlide } from "../../../../projections/render/deck/deck.ts";
import { headingFor, wordsOfHeading } from "../../../../projections/render/deck/title.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { replacement } from "../frame/inside/plain-text.ts";
import type { SharedSource } from "../frame/shared-source.ts";
import { insertion, type Splice } from "../frame/source/markup.ts";
import { headingIn, type Stretch } from "./markdown-parts.ts";

export const LONGEST_TITLE = 200;
const [MARK, GAP] = ["## ", "\n\n"];

/** The words of the heading that is the slide's title. One that heads a column is not. */
function titleIn(text: string, title: string): Stretch | undefined {
  const written = headingIn(text);
  const shown = (own: string): string => readSlide({ title: own, text, pictures: [] }).title;
  return written && shown(title) === shown("") ? written : undefined;
}

/** A heading that this tab put into the text: the id of its first character, and its words at that time. */
interface Moved {
  id: string;
  words: string;
}

/** Where that heading's words are now. */
function wordsOfMoved(shared: SharedSource, moved: Moved | undefined): Stretch | undefined {
  const lines = moved ? [...shared.read().matchAll(/## (.*)\n\n/g)] : [];
  const own = lines.find(({ index }) => shared.idAt(index) === moved?.id);
  return own && { from: own.index + MARK.length, to: own.index + own[0].length - GAP.length };
}

/** Two people may each move the title at the same moment. The one whose heading came second adds their typing to the first. */
function joinHeadings(shared: SharedSource, moved: Moved): void {
  const text = shared.read();
  const first = headingIn(text);
  const own = wordsOfMoved(shared, moved);
  if (!first || !own || own.from <= first.to) return;
  const [mine, theirs] = [own, first].map(({ from, to }) => replacement(moved.words, text.slice(from, to), 0));
  if (!mine || !theirs) return;
  const growth = theirs.insert.length - (theirs.to - theirs.from);
  const place = (at: number): number => first.from + (at < theirs.from ? at : Math.max(at, theirs.to) + growth);
  const from = place(mine.from);
  const to = mine.from < theirs.from ? first.from + Math.min(mine.to, theirs.from) : place(mine.to);
  shared.spliceForGood([{ from: own.from - MARK.length, to: own.to + GAP.length, insert: "" }]);
  shared.splice([{ from, to, insert: mine.insert }], "title");
}

interface SharedTitle {
  /** Missing while only the node has the title. */
  heading?: Stretch;
  retitle(change: Splice): void;
}

/** Types in a slide's title as shared text. The node's title follows the heading once this tab has edited the slide. */
export function useSharedTitle(shared: SharedSource, node: Node, text: string): SharedTitle {
  const { project } = useWorkspace();
  const moved = useRef<Moved>(undefined);
  // While the node's title lags behind the typing, a slide with columns would seem to have no heading of its own.
  const isTyped = useRef(false);
  const headingOf = (now: string): Stretch | undefined =>
    wordsOfMoved(shared, moved.current) ?? (isTyped.current ? headingIn(now) : titleIn(now, node.title));
  const opening = useRef(shared.lastStep);

  // biome-ignore lint/correctness/useExhaustiveDependencies: it runs after each change to the text
  useEffect(() => {
    if (moved.current) joinHeadings(shared, moved.current);
    if (shared.lastStep === opening.current) return;
    const now = shared.read();
    const { title = "" } = project.canvas.nodes.get(node.id) ?? {};
    const words = headingOf(now);
    const typed = words && wordsOfHeading(now.slice(0, words.to)).slice(0, LONGEST_TITLE).toWellFormed();
    if (typed === undefined || typed === title) return;
    void project.propose([{ type: "node.updated", data: { id: node.id, title: typed } }], {
      undoStep: shared.lastStep,
    });
  }, [project, shared, node.id, text]);

  function retitle({ from, to, insert }: Splice): void {
    let shift = (offset: number): number => offset;
    if (!headingOf(shared.read())) {
      const line = headingFor(node.title);
      // Undoing this would leave in the body what others have since typed in the title.
      shared.spliceForGood([insertion(0, line)]);
      const words = line.slice(MARK.length, -GAP.length);
      moved.current = { id: shared.idAt(0), words };
      shift = (offset) => offsetInEscaped(node.title, words, offset);
    }
    isTyped.current = true;
    const start = headingOf(shared.read())?.from ?? 0;
    shared.splice([{ from: start + shift(from), to: start + shift(to), insert: insert.replace(/\s/g, " ") }], "title");
  }
  return { heading: headingOf(text), retitle };
}

/** Where a place in plain words is once Markdown's marks in them are escaped. */
function offsetInEscaped(plain: string, escaped: string, offset: number): number {
  if (offset >= plain.length) return escaped.length;
  let at = 0;
  for (let index = 0; index < offset; index++) at += escaped[at] === "\\" && escaped[at + 1] === plain[index] ? 2 : 1;
  return at;
}
