import { TriangleAlert } from "lucide-react";
import { type DragEvent, type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from "react";
import type { Warning } from "../../../../schema/warning.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { Avatar } from "../../ui/Avatar.tsx";
import { problemsOf, SlideView } from "../deck/SlideView.tsx";
import { deleteSlide, mayArrange, moveSlide } from "./slide-actions.ts";
import type { OpenDeck } from "./use-open-deck.ts";

function PeopleOn({ slide }: { slide?: string }): ReactElement {
  const workspace = useWorkspace();
  const actors = useWatch(({ peers }) => [
    ...new Set(peers.flatMap(({ user, caret }) => (caret?.node === slide ? user.actor : []))),
  ]);
  return (
    <span className="row slide-people">
      {actors.map((actor) => (
        <Avatar key={actor} person={workspace.person(actor)} />
      ))}
    </span>
  );
}

/** The deck's slides as thumbnails, which are dragged to reorder them. */
export function SlideStrip({ open, warnings }: { open: OpenDeck; warnings: Warning[] }): ReactElement {
  const workspace = useWorkspace();
  const { source, slides, index, show } = open;
  const list = useRef<HTMLOListElement>(null);
  const [drag, setDrag] = useState<{ slide?: string; over: number }>();
  const dragged = slides.findIndex(({ id }) => id === drag?.slide);
  const arranges = mayArrange(workspace, open);
  const hadFocus = list.current?.contains(document.activeElement);

  // biome-ignore lint/correctness/useExhaustiveDependencies: only another slide on the stage moves the strip
  useEffect(() => {
    const current = list.current?.querySelector<HTMLElement>("[aria-pressed=true]");
    current?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (hadFocus) current?.focus();
  }, [slides[index]?.id]);

  function pressKey({ key }: KeyboardEvent): void {
    if (arranges && /^(?:Delete|Backspace)$/.test(key)) deleteSlide(workspace, open);
  }
  function dragOver(event: DragEvent, over: number): void {
    if (!drag) return;
    event.preventDefault();
    if (over !== drag.over) setDrag({ ...drag, over });
  }
  return (
    <ol ref={list} className="slide-strip" aria-label="Slides">
      {source.slides.map((slide, at) => (
        <li
          key={slide.id}
          data-drop={drag?.over === at && at !== dragged ? (at < dragged ? "before" : "after") : undefined}
          draggable={arranges}
          onDragStart={() => setDrag({ slide: slide.id, over: at })}
          onDragEnter={(event) => dragOver(event, at)}
          onDragOver={(event) => dragOver(event, at)}
          onDragEnd={() => setDrag(undefined)}
          onDrop={() => dragged >= 0 && moveSlide(workspace, open, dragged, at)}
        >
          <span className="muted small">{at + 1}</span>
          <button
            type="button"
            aria-label={`Slide ${at + 1}: ${slide.title}`}
            aria-pressed={at === index}
            tabIndex={at === index ? 0 : -1}
            data-start={at === index || undefined}
            onKeyDown={pressKey}
            onClick={() => show(slide.id)}
          >
            <SlideView slide={slide} deck={source} number={at + 1} />
            {(problemsOf(slide, source.style).length > 0 || warnings.some(({ node }) => node === slide.id)) && (
              <TriangleAlert className="flag" />
            )}
            <PeopleOn slide={slide.id} />
          </button>
        </li>
      ))}
    </ol>
  );
}
