import { TriangleAlert } from "lucide-react";
import {
  type DragEvent,
  type KeyboardEvent,
  memo,
  type ReactElement,
  type SyntheticEvent,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { DeckSource, SlideSource } from "../../../../projections/render/deck/deck.ts";
import type { Warning } from "../../../../schema/warning.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { Avatar } from "../../ui/Avatar.tsx";
import { useLibraries } from "../../ui/loading-libraries.ts";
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

interface ThumbnailProps {
  slide: SlideSource;
  deck: DeckSource;
  at: number;
  arranges: boolean;
  isCurrent: boolean;
  isFlagged: boolean;
  drop?: "before" | "after";
}

/** The strip handles its events, so that a key typed on one slide renders no other's thumbnail. */
const Thumbnail = memo(function Thumbnail({
  slide,
  deck,
  at,
  arranges,
  isCurrent,
  isFlagged,
  drop,
}: ThumbnailProps): ReactElement {
  useLibraries();
  return (
    <li data-at={at} data-drop={drop} draggable={arranges}>
      <span className="muted small">{at + 1}</span>
      <button
        type="button"
        aria-label={`Slide ${at + 1}: ${slide.title}`}
        aria-pressed={isCurrent}
        tabIndex={isCurrent ? 0 : -1}
        data-start={isCurrent || undefined}
      >
        <SlideView slide={slide} deck={deck} number={at + 1} />
        {(isFlagged || problemsOf(slide, deck.style).length > 0) && <TriangleAlert className="flag" />}
        <PeopleOn slide={slide.id} />
      </button>
    </li>
  );
});

/** The index of the thumbnail that an event is on, or -1. */
const placeOf = ({ target }: SyntheticEvent): number =>
  Number((target instanceof Element && target.closest("[data-at]")?.getAttribute("data-at")) || -1);

/** The deck's slides as thumbnails, which are dragged to reorder them. */
export function SlideStrip({ open, warnings }: { open: OpenDeck; warnings: Warning[] }): ReactElement {
  const workspace = useWorkspace();
  const { source, slides, index, show } = open;
  const { title, style, css, footer, count = slides.length } = source;
  const deck = useMemo(() => ({ title, style, css, footer, count, slides: [] }), [title, style, css, footer, count]);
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
  function dragOver(event: DragEvent): void {
    const over = placeOf(event);
    if (!drag || over < 0) return;
    event.preventDefault();
    if (over !== drag.over) setDrag({ ...drag, over });
  }
  return (
    <ol
      ref={list}
      className="slide-strip"
      aria-label="Slides"
      onKeyDown={pressKey}
      onClick={(event) => placeOf(event) >= 0 && show(slides[placeOf(event)]?.id)}
      onDragStart={(event) => setDrag({ slide: slides[placeOf(event)]?.id, over: placeOf(event) })}
      onDragEnter={dragOver}
      onDragOver={dragOver}
      onDragEnd={() => setDrag(undefined)}
      onDrop={(event) => dragged >= 0 && moveSlide(workspace, open, dragged, placeOf(event))}
    >
      {source.slides.map((slide, at) => (
        <Thumbnail
          key={slide.id}
          {...{ slide, deck, at, arranges }}
          isCurrent={at === index}
          isFlagged={warnings.some(({ node }) => node === slide.id)}
          drop={drag?.over === at && at !== dragged ? (at < dragged ? "before" : "after") : undefined}
        />
      ))}
    </ol>
  );
}
