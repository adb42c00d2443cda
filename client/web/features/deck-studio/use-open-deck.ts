import { useEffect, useState } from "react";
import { selectedAmong, versions } from "../../../../projections/canvas/graph.ts";
import type { Part } from "../../../../projections/canvas/parts.ts";
import { type DeckSource, deckSource } from "../../../../projections/render/deck/deck.ts";
import { deckHolding, slidesIn } from "../../../../projections/render/deck/members.ts";
import type { Canvas, Node } from "../../../sdk/index.ts";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { useSource } from "../../state/use-source.ts";

export interface OpenDeck {
  /** A deck, or a slide that is in none. */
  deck: Node;
  parts: Part[];
  slides: Node[];
  source: DeckSource;
  index: number;
  /** Whether the slide on the stage came there by being added empty. */
  isNew: boolean;
  show(slide: string | undefined, how?: { isNew: boolean }): void;
}

interface Place {
  id?: string;
  title?: string;
  index: number;
  isNew?: boolean;
}

function leadingVersion(canvas: Canvas, node: Node): Node {
  const all = versions(canvas, node.id).filter(({ kind, choice }) => kind === node.kind && choice !== "rejected");
  return selectedAmong(all) ?? all.at(-1) ?? node;
}

/** The same slide, or else another version of it, or one with its title, or the one that took its place. */
function indexOf(canvas: Canvas, slides: Node[], { id = "", title, index }: Place): number {
  const family = versions(canvas, id);
  const found =
    slides.find((slide) => slide.id === id) ??
    slides.find((slide) => family.includes(slide)) ??
    (title && canvas.nodes.has(id) ? slides.find((slide) => slide.title === title) : undefined);
  return found ? slides.indexOf(found) : Math.max(0, Math.min(index, slides.length - 1));
}

/** The deck in the studio and the slide on its stage. Both hold still while others work, and follow a new version. */
export function useOpenDeck(node: Node): OpenDeck {
  const workspace = useWorkspace();
  const { canvas } = useCanvas();
  const opened = (node.kind === "slide" && deckHolding(canvas, node.id)) || node;
  // The studio closes with the selected node, so that must not be a slide, which may be deleted here.
  useEffect(() => {
    if (opened.id !== node.id) workspace.select([opened.id]);
  }, [workspace, opened.id, node.id]);
  const leading = leadingVersion(canvas, opened);
  const [ledAtFirst] = useState(leading.id);
  const deck = leading.id === ledAtFirst ? opened : leading;

  const parts = deck.kind === "deck" ? slidesIn(canvas, deck.id) : [];
  const slides = deck.kind === "deck" ? parts.map((part) => part.node) : [deck];
  const source = useSource((now) => deckSource(now, deck), deck);
  const [place, setPlace] = useState<Place>({ id: node.kind === "slide" ? node.id : undefined, index: 0 });
  const index = indexOf(canvas, slides, place);
  const { id, title } = slides[index] ?? {};
  if (id !== place.id || title !== place.title || index !== place.index)
    setPlace({ id, title, index, isNew: id === place.id && place.isNew });
  return {
    deck,
    parts,
    slides,
    source,
    index,
    isNew: place.isNew ?? false,
    show: (slide, how) => setPlace({ id: slide, index, ...how }),
  };
}
