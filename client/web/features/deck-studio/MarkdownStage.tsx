import { WandSparkles } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactElement, useEffect, useRef, useState } from "react";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { clip } from "../../../../projections/values/excerpt.ts";
import { SlideLayout } from "../../../../schema/theme.ts";
import { useWorkspace } from "../../state/context.ts";
import { startTool } from "../../state/runs.ts";
import { Button } from "../../ui/Button.tsx";
import { useLibraries } from "../../ui/loading-libraries.ts";
import { useAttempt } from "../../ui/use-attempt.ts";
import { cachedLayout, SlideView } from "../deck/SlideView.tsx";
import { useSourceText } from "../frame/shared-source.ts";
import { insertion } from "../frame/source/markup.ts";
import { bodyField } from "./body-field.ts";
import { LiveArea } from "./LiveArea.tsx";
import { bodyIn, offsetOfDrawn } from "./markdown-parts.ts";
import { type FieldSetup, SourceField } from "./SourceField.tsx";
import type { StageProps } from "./stage.ts";
import { drawnLineAt, textAreasOf } from "./text-areas.ts";
import { LONGEST_TITLE, useSharedTitle } from "./use-shared-title.ts";

/** The layouts that a user can pick. The others are chosen from a slide's content. */
const CHOOSABLE = SlideLayout.extract(["title", "section", "bullets", "columns", "quote", "chart"]).options;

interface Opened {
  part: "title" | "body";
  caret: number | "all";
}

function MarkdownTools({ node, slide }: Pick<StageProps, "node" | "slide">): ReactElement {
  const workspace = useWorkspace();
  const attemptOnce = useAttempt();
  function setLayout(layout: string): void {
    const { layout: _former, ...params } = node.params ?? {};
    void workspace.propose([
      { type: "node.updated", data: { id: node.id, params: layout ? { ...params, layout } : params } },
    ]);
  }
  return (
    <>
      <select aria-label="Layout" value={slide.layout ?? ""} onChange={({ target }) => setLayout(target.value)}>
        <option value="">Automatic layout</option>
        {CHOOSABLE.map((layout) => (
          <option key={layout}>{layout}</option>
        ))}
      </select>
      {workspace.may("run.started") && (
        <Button
          icon={WandSparkles}
          onClick={() => attemptOnce(() => startTool(workspace, "design_slide", { slide: node.id }))}
        >
          Turn into a designed slide
        </Button>
      )}
    </>
  );
}

/** A Markdown slide. A click opens its title or its body for typing, in the place and the type that it is drawn in. */
export function MarkdownStage({
  node,
  slide,
  deck,
  number,
  shared,
  mayEdit,
  isNew,
  children,
  onPoint,
}: StageProps): ReactElement {
  const text = useSourceText(shared);
  const stage = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<Opened | undefined>(isNew ? { part: "title", caret: "all" } : undefined);
  const editing = mayEdit ? opened : undefined;
  useEffect(() => () => onPoint(undefined), [onPoint]);
  useLibraries();
  const laid = cachedLayout(slide, deck.style);
  const areas = textAreasOf(laid, themeOf(deck.style));
  const hasPicture = laid.shapes.some(({ kind }) => kind === "photo");
  const { heading, retitle } = useSharedTitle(shared, node, text);
  const title = heading ? text.slice(heading.from, heading.to) : node.title;

  function open(part: "title" | "body", event: MouseEvent): void {
    const line = stage.current ? drawnLineAt(stage.current, event) : undefined;
    const { from, to } = bodyIn(text, heading !== undefined);
    const own = part === "body" ? text.slice(from, to) : title;
    onPoint(line && { box: line.box, name: `“${clip(line.text, 60)}”`, quote: line.text });
    if (!mayEdit) return;
    shared.step();
    // An empty body needs a line of its own, between the heading and the notes.
    if (part === "body" && from === to) {
      const gaps = [from > 0 && text[from - 1] !== "\n", to < text.length && text[to] !== "\n"];
      shared.splice(gaps.flatMap((isMissing) => (isMissing ? insertion(from, "\n\n") : [])));
    }
    setOpened({ part, caret: (line && offsetOfDrawn(own, line.text, line.at)) ?? own.length });
  }
  function leave(event: KeyboardEvent): void {
    const ends = event.key === "Escape" || (event.key === "Enter" && editing?.part === "title");
    if (!ends || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    stage.current?.querySelector<HTMLElement>(`[data-part="${editing?.part}"]`)?.focus();
    setOpened(undefined);
  }
  function setUpBody(): FieldSetup {
    const body = bodyIn(shared.read(), heading !== undefined);
    const caret = typeof editing?.caret === "number" ? editing.caret : 0;
    return { caret: Math.min(body.to, body.from + caret), extensions: bodyField(body) };
  }

  return (
    <>
      <div className="row stage-bar">
        {mayEdit && <MarkdownTools node={node} slide={slide} />}
        <span className="grow" />
        {children}
      </div>
      <div className="deck-stage">
        <div ref={stage} className="stage-slide">
          <SlideView slide={slide} deck={deck} number={number} omitted={editing && areas[editing.part].shapes} />
          {(["body", "title"] as const).map((part) => (
            <button
              key={part}
              type="button"
              className="text-area"
              data-part={part}
              aria-label={`${mayEdit ? "Edit" : "Point at"} the ${part === "title" ? "title" : "text"}`}
              style={areas[part].style}
              onClick={(event) => open(part, event)}
            >
              {mayEdit &&
                areas[part].shapes.length === 0 &&
                editing?.part !== part &&
                !(part === "body" && hasPicture) &&
                `Click to add ${part === "title" ? "a title" : "text"}`}
            </button>
          ))}
          {editing && (
            // biome-ignore lint/a11y/noStaticElementInteractions: it only watches the field inside it
            <div
              key={editing.part}
              className="text-area text-field"
              style={areas[editing.part].style}
              onKeyDownCapture={leave}
              onBlur={() => document.hasFocus() && setOpened(undefined)}
            >
              {editing.part === "body" ? (
                <SourceField shared={shared} language="Markdown" setUp={setUpBody} />
              ) : (
                <LiveArea
                  aria-label="Title"
                  maxLength={LONGEST_TITLE}
                  text={title}
                  caret={editing.caret}
                  onEdit={retitle}
                />
              )}
            </div>
          )}
        </div>
      </div>
    </>
  );
}
