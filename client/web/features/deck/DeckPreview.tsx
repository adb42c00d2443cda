import type { ReactElement } from "react";
import { deckSource } from "../../../../projections/render/deck/deck.ts";
import type { Node } from "../../../sdk/index.ts";
import { useSource } from "../../state/use-source.ts";
import { counted } from "../../ui/format.tsx";
import { cachedLayout, SlideView } from "./SlideView.tsx";

const MAX_ON_A_CARD = 12;

/** A slide, or the first slides of a deck, on its card. */
export function DeckPreview({ node }: { node: Node }): ReactElement {
  const { style, slides } = useSource((canvas) => deckSource(canvas, node), node);
  const [first] = slides;
  if (!first) return <p className="placeholder">{node.status === "ready" ? "Link slides to this deck" : ""}</p>;
  if (node.kind === "slide") {
    const [problem] = cachedLayout(first, style).problems;
    return (
      <>
        <SlideView slide={first} style={style} />
        {problem && <p className="slide-problem">{problem}</p>}
      </>
    );
  }
  return (
    <ol className="deck" aria-label={counted(slides.length, "slide")}>
      {slides.slice(0, MAX_ON_A_CARD).map((slide, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a slide's view has no state
        <li key={index}>
          <SlideView slide={slide} style={style} />
        </li>
      ))}
    </ol>
  );
}
