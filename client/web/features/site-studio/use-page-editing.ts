import { selectAll } from "hast-util-select";
import { useCallback, useMemo, useRef, useState } from "react";
import { wordsIn } from "../../../../projections/render/site/head.ts";
import { partsIn, type SiteSource } from "../../../../projections/render/site/site.ts";
import { clip } from "../../../../projections/values/excerpt.ts";
import { useWorkspace } from "../../state/context.ts";
import { useLibraries } from "../../ui/loading-libraries.ts";
import { pointedIn } from "../deck-studio/DesignedStage.tsx";
import type { Pointed } from "../deck-studio/stage.ts";
import type { FramedDocument } from "../frame/HtmlFrame.tsx";
import type { FrameEditing, FrameReport, Measured } from "../frame/inside/messages.ts";
import type { HtmlEditing } from "../frame/use-html-editing.ts";
import { framedPage } from "../site/framed-page.ts";
import type { PartSession } from "./OpenPart.tsx";

/**
 * One frame edits all the texts that a page is made of. A gesture goes to the text that owns the selected element.
 * What was made from Markdown can be pointed at, and is typed in its source.
 */

const BLOCKS = "h1, h2, h3, h4, p, li, td, th, pre, img, video, figcaption, .drawing";
export const FROM_MARKDOWN = "[data-source^=markdown]";

/** An element that was made from Markdown. A caption's `node` is its picture. */
export interface DrawnBlock {
  node: string;
  words: string;
}

export interface PointedElement extends Pointed {
  /** Whose text holds it. */
  node: string;
  selector: string;
}

export interface PageEditing {
  sessions: ReadonlyMap<string, PartSession>;
  onSession(node: string, session?: PartSession): void;
  shown: FramedDocument;
  frame: Pick<FrameEditing, "seen" | "selected" | "peers">;
  /** Of the HTML that the selected element is written in. */
  active?: HtmlEditing;
  pointed?: PointedElement;
  onReport(report: FrameReport, frame: HTMLIFrameElement): void;
}

function withTexts(site: SiteSource, texts: Map<string, string | undefined>): SiteSource {
  const swap = <Part extends { id: string; text: string }>(part: Part): Part => ({
    ...part,
    text: texts.get(part.id) ?? part.text,
  });
  const pages = site.pages.map((page) => ({ ...swap(page), sections: page.sections.map(swap) }));
  return { ...site, pages, files: site.files.map(swap) };
}

function markedPage(
  project: string,
  site: SiteSource,
  page: string,
): { shown: FramedDocument; blocks: Map<string, DrawnBlock> } {
  const blocks = new Map<string, DrawnBlock>();
  const shown = framedPage(project, site, page, (section, node) => {
    const { pictures = [] } = partsIn(site.pages).find(({ id }) => id === node) ?? {};
    for (const element of selectAll(BLOCKS, section)) {
      const words = wordsIn(element) || `${element.properties.alt ?? ""}`;
      const captioned = /^(?:figcaption|img)$/.test(element.tagName) ? pictures : [];
      const picture = captioned.find(({ caption, title }) => (caption.replace(/\s+/g, " ").trim() || title) === words);
      element.properties.dataSource = `markdown${blocks.size}`;
      blocks.set(`markdown${blocks.size}`, { node: picture?.names[1] ?? node, words });
    }
  });
  return { shown, blocks };
}

export function usePageEditing(site: SiteSource, page: string, onBlock: (block: DrawnBlock) => void): PageEditing {
  const workspace = useWorkspace();
  const [sessions, setSessions] = useState<ReadonlyMap<string, PartSession>>(new Map());
  const onSession = useCallback((node: string, session?: PartSession) => {
    setSessions(
      (all) => new Map([...[...all].filter(([id]) => id !== node), ...(session ? [[node, session] as const] : [])]),
    );
  }, []);
  // The gestures that no text took.
  const [own, setOwn] = useState<{ seen: number; id?: string }>({ seen: 0 });
  const [measured, setMeasured] = useState<Measured>();
  // Several gestures may arrive before the next render.
  const owner = useRef<string>(undefined);

  const texts = JSON.stringify([
    [...sessions].flatMap(([id, { editing }]) => (editing ? [[id, editing.annotated]] : [])).sort(),
    useLibraries(),
  ]);
  const { shown, blocks } = useMemo(
    () => markedPage(workspace.project.id, withTexts(site, new Map(JSON.parse(texts)[0])), page),
    [workspace, site, page, texts],
  );
  const active = sessions.get(owner.current ?? "")?.editing;
  const frame = useMemo(() => {
    const frames = [...sessions.values()].flatMap(({ editing }) => editing?.frame ?? []);
    return {
      seen: Math.max(own.seen, ...frames.map(({ seen }) => seen)),
      selected: active?.frame.selected ?? { id: own.id },
      peers: frames.flatMap(({ peers }) => peers),
    };
  }, [sessions, own, active]);

  function onReport(report: FrameReport, element: HTMLIFrameElement): void {
    const gesture = report.type === "gesture" ? report.gesture : undefined;
    if (gesture?.type === "select") {
      const { id = "" } = gesture.selected;
      const [next] = [...sessions].find(([, { shared, editing }]) => editing && shared.owns(id)) ?? [];
      if (next !== owner.current) sessions.get(owner.current ?? "")?.editing?.select();
      owner.current = next;
      const block = blocks.get(id);
      if (block) onBlock(block);
    }
    if (report.type === "measured")
      setMeasured((former) => (former?.selector === report.measured?.selector ? former : report.measured));
    const editing = sessions.get(owner.current ?? "")?.editing;
    if (editing) editing.onReport(report, element);
    else if (report.type === "gesture")
      setOwn(({ id }) => ({ seen: report.count, id: gesture?.type === "select" ? gesture.selected.id : id }));
    else if (report.type === "key")
      element.dispatchEvent(new KeyboardEvent("keydown", { ...report.press, bubbles: true, cancelable: true }));
  }

  const block = active ? undefined : blocks.get(own.id ?? "");
  const name = block?.words ? `“${clip(block.words, 60)}”` : "the selected element";
  const part = active ? pointedIn(active) : block && measured && { box: measured.box, name, quote: block.words };
  const pointed = part &&
    measured && { ...part, node: block?.node ?? owner.current ?? page, selector: measured.selector };
  return { sessions, onSession, shown, frame, active, pointed, onReport };
}
