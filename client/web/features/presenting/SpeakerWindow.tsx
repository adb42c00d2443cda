import "./presenting.css";
import { type ReactElement, useMemo } from "react";
import type { DeckSource } from "../../../../projections/render/deck/deck.ts";
import { notesOf } from "../../../../projections/render/deck/document.ts";
import { useWorkspace } from "../../state/context.ts";
import { SlideView } from "../deck/SlideView.tsx";
import { Stage } from "./Stage.tsx";
import { Timer } from "./Timer.tsx";
import { useDeck } from "./use-deck.ts";
import { channelOf, useShownSlide } from "./use-shown-slide.ts";

function Desk({ id, deck }: { id: string; deck: DeckSource }): ReactElement {
  const { project } = useWorkspace();
  const { index, show } = useShownSlide(deck, undefined, channelOf(project.id, id));
  const [slide, next] = deck.slides.slice(index);
  const notes = useMemo(() => slide && notesOf(slide), [slide]);
  return (
    <main className="speaker-window">
      <title>{`Speaker · ${deck.title}`}</title>
      <Timer />
      <Stage deck={deck} index={index} onShow={show} />
      <figure aria-label="Next slide">
        <figcaption>{next ? "Next" : "This is the last slide"}</figcaption>
        <div>{next && <SlideView slide={next} deck={deck} number={index + 2} />}</div>
      </figure>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: long notes scroll */}
      <section key={slide?.id} aria-label="Notes" dir="auto" tabIndex={0}>
        {notes || <em>This slide has no notes.</em>}
      </section>
    </main>
  );
}

/** The presenter's second window: the slide, the next one, the notes and a timer. Either window turns both. */
export default function SpeakerWindow({ id }: { id: string }): ReactElement {
  const deck = useDeck(id);
  return deck ? <Desk id={id} deck={deck} /> : <p className="placeholder">There are no slides to present.</p>;
}
