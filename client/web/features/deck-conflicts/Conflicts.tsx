import "./conflicts.css";
import { GitMerge } from "lucide-react";
import { type ReactElement, useState } from "react";
import {
  conflictsOf,
  conflictWarning,
  type DeckConflict,
  keptIn,
  outlineSlideOf,
  type Resolution,
  resolveConflict,
} from "../../../../projections/render/deck/conflicts.ts";
import { deckSource, slideSource } from "../../../../projections/render/deck/deck.ts";
import { type Node, newId } from "../../../sdk/index.ts";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { counted } from "../../ui/format.tsx";
import { SlideView } from "../deck/SlideView.tsx";

const SIDES: [Resolution, caption: string, action: string][] = [
  ["hand", "By hand", "Keep this"],
  ["outline", "In the outline", "Use this"],
];

const spelled = (value: unknown): string =>
  value && typeof value === "object" ? Object.values(value).join(", ") : `${value ?? "None"}`;

/** One side's slides with their source, since a difference may lie in the notes, or else its value of the setting. */
function Side({ deck, conflict, side }: { deck: Node; conflict: DeckConflict; side: Resolution }): ReactElement {
  const { canvas } = useCanvas();
  if (conflict.kind === "setting") {
    const own = conflict.id === "title" ? deck.title : deck.params?.[conflict.id];
    return <pre>{spelled(side === "hand" ? own : conflict.value)}</pre>;
  }
  const source = deckSource(canvas, deck);
  const slides =
    side === "hand"
      ? keptIn(canvas, deck, conflict).map(({ node }) => node)
      : [outlineSlideOf(canvas, conflict) ?? []].flat();
  if (slides.length === 0) return <p className="conflict-slide placeholder">No slide</p>;
  return (
    <>
      {slides.map((slide) => (
        <div key={slide.id} className="conflict-slide">
          <SlideView slide={slideSource(canvas, slide, source.css)} deck={source} />
        </div>
      ))}
      <details className="small">
        <summary>Source</summary>
        <pre>{slides.map(({ text }) => text).join("\n\n")}</pre>
      </details>
    </>
  );
}

/** A button that counts a deck's conflicts, and the dialog in which they are settled. */
export function Conflicts({ deck }: { deck: Node }): ReactElement | undefined {
  const workspace = useWorkspace();
  const { canvas } = useCanvas();
  const [isOpen, setOpen] = useState(false);
  const conflicts = conflictsOf(canvas, deck);
  if (conflicts.length === 0) {
    if (isOpen) setOpen(false);
    return undefined;
  }
  return (
    <>
      <Button icon={GitMerge} data-tone="warn" onClick={() => setOpen(true)}>
        {counted(conflicts.length, "conflict")}
      </Button>
      {isOpen && (
        <Dialog title="Conflicts with the outline" width={900} onClose={() => setOpen(false)}>
          {conflicts.map((conflict) => {
            const { detail } = conflictWarning(canvas, deck, conflict);
            return (
              <section key={conflict.id} className="deck-conflict" aria-label={detail}>
                <p>{detail}</p>
                {SIDES.map(([side, caption, action]) => (
                  <div key={side} className="stack">
                    <div className="row">
                      <h3 className="grow">{caption}</h3>
                      {workspace.mayChange(deck) && (
                        <Button
                          aria-label={`${action}: ${caption.toLowerCase()}`}
                          onClick={() => void workspace.propose(resolveConflict(canvas, deck, conflict, side, newId))}
                        >
                          {action}
                        </Button>
                      )}
                    </div>
                    <Side {...{ deck, conflict, side }} />
                  </div>
                ))}
              </section>
            );
          })}
        </Dialog>
      )}
    </>
  );
}
