import { useEffect, useMemo, useRef, useState } from "react";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { indexIn } from "../text/carets.ts";
import type {
  ElementChange,
  FrameEditing,
  FrameReport,
  Gesture,
  Measured,
  PeerMark,
  Pointing,
} from "./inside/messages.ts";
import { characterFor } from "./inside/plain-text.ts";
import { type SharedSource, useSourceText } from "./shared-source.ts";
import { annotate } from "./source/annotate.ts";
import { changeElement } from "./source/attributes.ts";
import { charactersOf } from "./source/characters.ts";
import { appending, type Markup, readMarkup, removal, type WrittenElement } from "./source/markup.ts";
import { editText, locate } from "./source/text-edits.ts";

/** The app's side of editing HTML in a frame. It knows nothing of what the HTML is for. */
export interface HtmlEditing {
  markup: Markup;
  /** The source to render for the frame. */
  annotated: string;
  frame: Pick<FrameEditing, "seen" | "selected" | "peers">;
  selected?: WrittenElement & Partial<Measured>;
  onReport(report: FrameReport, frame: HTMLIFrameElement): void;
  select(element?: WrittenElement): void;
  change(change: Omit<ElementChange, "id">): void;
  /** Changes several elements as one edit. */
  setAttributes(changes: [WrittenElement, Record<string, string>][]): void;
  remove(): void;
  /** Adds an element to the body, and selects it. */
  add(html: string, isTyping?: boolean): void;
}

/** Where a peer is: on the element whose "<" their caret is at, or in the text around it. */
function placeOf(markup: Markup, index: number): { start: number; caret?: number } | undefined {
  let element = markup.elements.findLast(({ start, end }) => start <= index && index < end);
  if (!element || (element.start === index && characterFor(element.node.tagName))) return element;
  while (element.parent && !characterFor(element.node.tagName)) element = element.parent;
  const before = charactersOf(markup, element.node, false).filter(({ to, value }) => to <= index && /\S/.test(value));
  return { start: element.start, caret: before.length };
}

function usePeerMarks(shared: SharedSource, markup: Markup): PeerMark[] {
  const workspace = useWorkspace();
  const carets = useWatch(({ peers }) =>
    JSON.stringify(
      peers.flatMap(({ user, caret }) => (caret?.node === shared.editor.node ? [[user.actor, caret.head]] : [])),
    ),
  );
  return useMemo(
    () =>
      (JSON.parse(carets) as [string, object][]).flatMap(([actor, head]) => {
        const place = placeOf(markup, indexIn(shared.editor.text, head) ?? -1);
        const { name, color } = workspace.person(actor);
        return place ? { id: shared.idAt(place.start), caret: place.caret, name, color } : [];
      }),
    [workspace, shared, markup, carets],
  );
}

export function useHtmlEditing(shared: SharedSource): HtmlEditing {
  const { collaborators } = useWorkspace();
  const source = useSourceText(shared);
  const markup = useMemo(() => readMarkup(source), [source]);
  const annotated = useMemo(() => annotate(markup, shared.idAt), [markup, shared]);
  const [seen, setSeen] = useState(0);
  const [measured, setMeasured] = useState<Measured>();
  const [pointing, setPointing] = useState<Pointing>({});
  // Several gestures may arrive before the next render.
  const latest = useRef(pointing);
  const frameElement = useRef<HTMLIFrameElement>(undefined);
  const peers = usePeerMarks(shared, markup);
  useEffect(() => () => collaborators.show({ caret: undefined }), [collaborators]);

  const find = (within: Markup, id?: string): WrittenElement | undefined =>
    id ? within.elements.find(({ start }) => shared.idAt(start) === id) : undefined;
  const current = (): Markup => (shared.read() === source ? markup : readMarkup(shared.read()));

  function showCaret(offset?: number): void {
    const at = offset === undefined ? undefined : shared.positionAt(offset);
    collaborators.show({ caret: at && { node: shared.editor.node, anchor: at, head: at } });
  }
  function point(selected: Pointing): void {
    latest.current = selected;
    setPointing(selected);
    showCaret(find(current(), selected.id)?.start);
  }
  function perform(gesture: Gesture): void {
    const now = current();
    const element = find(now, latest.current.id);
    if (gesture.type === "select") {
      shared.step();
      point(gesture.selected);
    } else if (gesture.type === "change") {
      const splices = gesture.changes.flatMap(({ id, ...change }) => {
        const changed = find(now, id);
        return changed ? changeElement(now, changed, change) : [];
      });
      shared.splice(splices);
    } else if (!element) point({});
    else if (gesture.type === "remove") {
      shared.splice([removal(now, element)]);
      point({});
    } else if (gesture.type === "caret") showCaret(locate(now, element, gesture).at);
    else {
      const { splices, continuesAt } = editText(now, element, gesture);
      shared.splice(splices, gesture.type === "format" ? undefined : "typing");
      if (continuesAt !== undefined) point({ id: shared.idAt(continuesAt), isTyping: true });
    }
  }

  const element = find(markup, pointing.id);
  return {
    markup,
    annotated,
    frame: useMemo(() => ({ seen, selected: pointing, peers }), [seen, pointing, peers]),
    selected: element && { ...element, ...measured },
    onReport(report, frame) {
      frameElement.current = frame;
      // A key that the frame has no use for goes on as if it had been pressed on the frame's element.
      if (report.type === "key")
        frame.dispatchEvent(new KeyboardEvent("keydown", { ...report.press, bubbles: true, cancelable: true }));
      if (report.type === "measured")
        setMeasured((former) =>
          JSON.stringify(former) === JSON.stringify(report.measured) ? former : report.measured,
        );
      if (report.type !== "gesture") return;
      perform(report.gesture);
      setSeen(report.count);
    },
    select: (chosen) => point({ id: chosen && shared.idAt(chosen.start) }),
    change: (change) => perform({ type: "change", changes: [{ id: pointing.id ?? "", ...change }] }),
    setAttributes: (all) =>
      perform({
        type: "change",
        changes: all.map(([{ start }, attributes]) => ({ id: shared.idAt(start), attributes })),
      }),
    remove: () => perform({ type: "remove" }),
    add(html, isTyping) {
      const splice = appending(current(), html);
      shared.splice([splice]);
      frameElement.current?.focus();
      point({ id: shared.idAt(splice.from + splice.insert.indexOf("<")), isTyping });
    },
  };
}
