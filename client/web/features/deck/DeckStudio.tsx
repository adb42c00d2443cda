import { ArrowDown, ArrowUp, Download, Pencil, Plus, Scissors, TriangleAlert } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useState } from "react";
import { deckSource, isDesigned } from "../../../../projections/render/deck/deck.ts";
import { deckHolding, slidesIn } from "../../../../projections/render/deck/members.ts";
import { freeSpot } from "../../../../projections/values/geometry.ts";
import { SlideLayout } from "../../../../schema/theme.ts";
import { type Draft, type Node, newId } from "../../../sdk/index.ts";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { useSource } from "../../state/use-source.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { attempt } from "../../ui/notices.tsx";
import { useAttempt } from "../../ui/use-attempt.ts";
import { openNode } from "../editing/creating.ts";
import { download } from "../make/exports.ts";
import { startTool } from "../make/runs.ts";
import { StylePicker } from "../styles/StylePicker.tsx";
import { cachedLayout, problemsOf, SlideView } from "./SlideView.tsx";

/** The layouts that a user can pick. The others are chosen from a slide's content. */
const CHOOSABLE = SlideLayout.extract(["title", "section", "bullets", "columns", "quote", "chart"]).options;

/** The arrows go through the slides. */
function stepThroughSlides(event: KeyboardEvent<HTMLElement>): void {
  const item = event.currentTarget.parentElement;
  const isBack = /^Arrow(Up|Left)$/.test(event.key);
  if (!isBack && !/^Arrow(Down|Right)$/.test(event.key)) return;
  event.preventDefault();
  const next = (isBack ? item?.previousElementSibling : item?.nextElementSibling)?.querySelector("button");
  next?.focus();
  next?.click();
}

export function DeckStudio({ node, onClose }: { node: Node; onClose(): void }): ReactElement {
  const workspace = useWorkspace();
  const { canvas } = useCanvas();
  const attemptOnce = useAttempt();
  const deck = (node.kind === "slide" && deckHolding(canvas, node.id)) || node;
  const parts = deck.kind === "deck" ? slidesIn(canvas, deck.id) : [];
  const nodes = deck.kind === "deck" ? parts.map((part) => part.node) : [deck];
  const source = useSource((now) => deckSource(now, deck), deck);
  const { title, style, slides } = source;
  const [wanted, show] = useState(Math.max(0, nodes.indexOf(node)));
  const index = Math.min(wanted, slides.length - 1);
  const [slide, current] = [slides[index], nodes[index]];
  const shown = slide && !isDesigned(slide) ? cachedLayout(slide, style) : undefined;

  const ordered = (edges: string[]): Draft[] =>
    edges.flatMap((id, order) =>
      id && canvas.edges.get(id)?.order !== order ? { type: "edge.updated", data: { id, order } } : [],
    );
  const edges = parts.map(({ edge }) => edge.id);
  function shift(by: number): void {
    void workspace.propose(ordered(edges.toSpliced(index, 1).toSpliced(index + by, 0, edges[index] ?? "")));
    show(index + by);
  }
  function add(): void {
    const id = newId();
    const size = { width: 400, height: 225 };
    const spot = freeSpot(canvas.nodes.values(), { ...(current ?? deck), ...size });
    void workspace.propose([
      { type: "node.created", data: { id, kind: "slide", ...spot, ...size, title: "New slide" } },
      { type: "edge.created", data: { id: newId(), from: deck.id, to: id, relation: "grouping", order: index + 1 } },
      ...ordered(edges.toSpliced(index + 1, 0, "")),
    ]);
    show(index + 1);
  }
  function edit(subject: Node): void {
    onClose();
    workspace.goToNode(subject.id);
    void openNode(workspace, subject);
  }
  function setLayout({ id, params: { layout: _former, ...params } = {} }: Node, layout: string): void {
    void workspace.propose([{ type: "node.updated", data: { id, params: layout ? { ...params, layout } : params } }]);
  }

  const mayOrder = deck.kind === "deck" && workspace.mayChange(deck, "edge.updated");
  return (
    <Dialog title={title || "Deck"} width={1240} onClose={onClose}>
      <div className="deck-studio">
        <ol aria-label="Slides">
          {slides.map((each, at) => (
            <li key={nodes[at]?.id}>
              <button
                type="button"
                aria-label={`Slide ${at + 1}: ${each.title}`}
                aria-pressed={at === index}
                data-start={at === index || undefined}
                onKeyDown={stepThroughSlides}
                onClick={() => show(at)}
              >
                <SlideView slide={each} deck={source} number={at + 1} />
                {problemsOf(each, style).length > 0 && <TriangleAlert className="flag" />}
              </button>
            </li>
          ))}
        </ol>
        <div className="stack">
          <div className="row wrap">
            {mayOrder && (
              <>
                <IconButton
                  icon={ArrowUp}
                  data-repeats
                  label="Move earlier"
                  disabled={index <= 0}
                  onClick={() => shift(-1)}
                />
                <IconButton
                  icon={ArrowDown}
                  data-repeats
                  label="Move later"
                  disabled={index >= slides.length - 1}
                  onClick={() => shift(1)}
                />
                <IconButton icon={Plus} label="Add a slide" onClick={add} />
              </>
            )}
            {current && workspace.mayChange(current) && (
              <>
                <IconButton icon={Pencil} label="Edit this slide" onClick={() => edit(current)} />
                <select
                  aria-label="Layout"
                  value={slide?.layout ?? ""}
                  onChange={({ target }) => setLayout(current, target.value)}
                >
                  <option value="">Automatic layout</option>
                  {CHOOSABLE.map((layout) => (
                    <option key={layout}>{layout}</option>
                  ))}
                </select>
              </>
            )}
            <span className="grow" />
            <Button tone="primary" icon={Download} onClick={() => attempt(() => download(workspace, deck))}>
              Download PPTX
            </Button>
          </div>
          {slide && (
            <div className="deck-stage">
              <SlideView slide={slide} deck={source} number={index + 1} />
            </div>
          )}
          {shown && shown.problems.length > 0 && (
            <div className="row" role="status">
              <p className="problem grow">{shown.problems.join(" ")}</p>
              {(shown.load > 1 || !shown.titleFits) && workspace.may("run.started") && (
                <Button
                  icon={Scissors}
                  onClick={() => attemptOnce(() => startTool(workspace, "fit_slides", { work: current?.id }))}
                >
                  Split it
                </Button>
              )}
            </div>
          )}
          {shown?.notes && <p className="notes muted">{shown.notes}</p>}
          <StylePicker whole={deck} />
        </div>
      </div>
    </Dialog>
  );
}
