import type { ReactElement } from "react";
import { conflictsOf } from "../../../../projections/render/deck/conflicts.ts";
import { deckSource } from "../../../../projections/render/deck/deck.ts";
import type { Node } from "../../../sdk/index.ts";
import { useSource } from "../../state/use-source.ts";
import { counted } from "../../ui/format.tsx";
import { useLibraries } from "../../ui/loading-libraries.ts";
import { problemsOf, SlideView } from "./SlideView.tsx";

const MAX_ON_A_CARD = 12;

/** A slide, or the first slides of a deck, on its card. */
export function DeckPreview({ node }: { node: Node }): ReactElement {
  const deck = useSource((canvas) => deckSource(canvas, node), node);
  useLibraries();
  const conflicts = useSource((canvas) => conflictsOf(canvas, node).length, node);
  const { style, slides } = deck;
  const [first] = slides;
  if (!first) return <p className="placeholder">{node.status === "ready" ? "Link slides to this deck" : ""}</p>;
  if (node.kind === "slide") {
    const [problem] = problemsOf(first, style);
    return (
      <>
        <SlideView slide={first} deck={deck} number={deck.firstNumber} />
        {problem && <p className="slide-problem">{problem}</p>}
      </>
    );
  }
  return (
    <>
      <ol className="deck" aria-label={counted(slides.length, "slide")}>
        {slides.slice(0, MAX_ON_A_CARD).map((slide, index) => (
          <li key={slide.id}>
            <SlideView slide={slide} deck={deck} number={index + 1} />
          </li>
        ))}
      </ol>
      {conflicts > 0 && (
        <p className="slide-problem">{counted(conflicts, "conflict")} with the outline. The studio shows both sides.</p>
      )}
    </>
  );
}
