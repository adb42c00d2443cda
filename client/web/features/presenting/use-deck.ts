import { type DeckSource, deckSource } from "../../../../projections/render/deck/deck.ts";
import { useSource } from "../../state/use-source.ts";

/** One version of a deck, so a rebuild does not change it in the middle of a talk. Null if it is gone or has no slides. */
export const useDeck = (id: string): DeckSource | null =>
  useSource((canvas) => {
    const node = canvas.nodes.get(id);
    const deck = (node?.kind === "deck" || node?.kind === "slide") && deckSource(canvas, node);
    return deck && deck.slides.length > 0 ? deck : null;
  }, id);
