import { type ReactElement, useState } from "react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { isHtml, type PageSource, type SiteSource } from "../../../../projections/render/site/site.ts";
import { clip } from "../../../../projections/values/excerpt.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { Composer } from "../comments/Composer.tsx";
import { Threads } from "../comments/Threads.tsx";
import { LiveArea } from "../deck-studio/LiveArea.tsx";
import { offsetOfDrawn } from "../deck-studio/markdown-parts.ts";
import { About } from "../deck-studio/SidePanel.tsx";
import { SourceField } from "../deck-studio/SourceField.tsx";
import type { SharedSource } from "../frame/shared-source.ts";
import { spliced } from "../frame/source/markup.ts";
import type { DrawnBlock, PointedElement } from "./use-page-editing.ts";

const LONGEST_TITLE = 200;

interface PageCommentsProps {
  page: string;
  pointed?: PointedElement;
  onSeek(selector?: string): void;
}

export function PageComments({ page, pointed, onSeek }: PageCommentsProps): ReactElement {
  const { project } = useWorkspace();
  const [current, setCurrent] = useState<string>();
  const quote = pointed?.name.match(/^“(.*)”$/s)?.[1] ?? "";
  const spot = pointed && { selector: clip(pointed.selector, 1_000), x: 0.5, y: 0.5, quote };
  return (
    <>
      <About pointed={pointed} noun="page" />
      <Composer node={page} takePin={() => ({ version: project.confirmed.seq, ...(spot && { spot }) })} />
      <Threads
        node={page}
        current={current}
        onShow={({ id, pin }) => {
          setCurrent(id);
          onSeek(pin?.spot?.selector);
        }}
      />
    </>
  );
}

interface PartSourceProps {
  site: SiteSource;
  page: PageSource;
  node: Node;
  shared?: SharedSource;
  /** What was clicked on the page, which is where typing begins. */
  clicked?: DrawnBlock;
  onChoose(node: string): void;
}

/** The text of the page, of one of its sections or captions, or of a shared file. */
export function PartSource({ site, page, node, shared, clicked, onChoose }: PartSourceProps): ReactElement {
  const workspace = useWorkspace();
  const file = site.files.find(({ id }) => id === node.id);
  const choices = new Map([
    [page.id, page.file],
    ...page.sections.map(({ id, title }, index) => [id, title || `Section ${index + 1}`] as const),
    ...site.files.flatMap(({ id, path, asset }) => (asset ? [] : [[id, path] as const])),
  ]);
  if (!choices.has(node.id)) choices.set(node.id, `Caption of ${nameOf(node)}`);
  const words = clicked?.words.slice(0, 80) ?? "";
  const caretIn = (text: string): number | undefined => offsetOfDrawn(text, words, words.length);
  const isTitle = clicked?.words === node.title && caretIn(node.text) === undefined;
  const retitle = (title: string): unknown =>
    workspace.project.propose([{ type: "node.updated", data: { id: node.id, title } }], {
      undoStep: shared?.step("title"),
    });
  return (
    <>
      <select aria-label="File" value={node.id} onChange={({ target }) => onChoose(target.value)}>
        {[...choices].map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      {shared && workspace.mayChange(node, "text.edited") ? (
        <>
          {!file && workspace.mayChange(node) && (
            <LiveArea
              aria-label="Title"
              placeholder="Title"
              rows={1}
              maxLength={LONGEST_TITLE}
              text={node.title}
              caret={isTitle ? node.title.length : undefined}
              onEdit={(change) => retitle(spliced(node.title, [change]).replace(/\s/g, " ").toWellFormed())}
            />
          )}
          <SourceField
            shared={shared}
            language={isHtml(node.text) ? "HTML" : file ? "code" : "Markdown"}
            setUp={() => ({ caret: clicked && !isTitle ? (caretIn(shared.read()) ?? 0) : undefined, extensions: [] })}
          />
        </>
      ) : (
        <pre className="verbatim">{node.text}</pre>
      )}
    </>
  );
}
