import "./brand.css";
import { type ReactElement, useMemo } from "react";
import { brandOf, readBrand } from "../../../../projections/canvas/brand.ts";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { chosenFor } from "../../../../projections/canvas/parts.ts";
import { applyBrand, removeBrand } from "../../../../projections/editing/branding.ts";
import type { DeckSource } from "../../../../projections/render/deck/deck.ts";
import { homeOf } from "../../../../projections/render/site/site.ts";
import type { Brand } from "../../../../schema/brand.ts";
import { type Node, newId } from "../../../sdk/index.ts";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { useSource } from "../../state/use-source.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { SlideView } from "../deck/SlideView.tsx";
import { BrandForm } from "./BrandForm.tsx";

const CHART = "```chart bar\nQuarter,North,South,East\nQ1,12,8,5\nQ2,15,11,9\nQ3,19,13,12\n```";

const sampleDeck = (title: string, brand: Brand): DeckSource => ({
  title,
  footer: brand.footer,
  style: { brand },
  slides: [
    { title, text: "A sample of how slides look", layout: "title", pictures: [] },
    { title: "A list", text: "- The first point\n- A second, with **emphasis**\n- The last one", pictures: [] },
    { title: "A divider", text: "", layout: "section", pictures: [] },
    { title: "A chart", text: CHART, pictures: [] },
  ],
});

/** A checkbox for each deck and site of the project. */
function Uses({ brand }: { brand: Node }): ReactElement {
  const workspace = useWorkspace();
  const { canvas } = useCanvas();
  const wholes = [...canvas.nodes.values()].filter(
    (node) =>
      (node.kind === "deck" || (node.kind === "page" && homeOf(canvas, node) === node)) &&
      chosenFor(canvas, node) === node,
  );
  return (
    <fieldset className="stack brand-form" disabled={!workspace.may("edge.created")}>
      <h3>Use it for</h3>
      {wholes.map((whole) => (
        <label key={whole.id} className="row">
          <input
            type="checkbox"
            checked={brandOf(canvas, whole)?.node.id === brand.id}
            onChange={({ target }) =>
              workspace.propose(
                target.checked ? applyBrand(canvas, brand.id, whole.id, newId()) : removeBrand(canvas, whole.id),
              )
            }
          />
          <span className="clipped">{nameOf(whole)}</span>
        </label>
      ))}
      <p className="muted small">
        {wholes.length === 0 && "This project has no deck or site yet. "}A film takes a brand when it is made, or made
        again.
      </p>
    </fieldset>
  );
}

export function BrandStudio({ node, onClose }: { node: Node; onClose(): void }): ReactElement {
  const { brand, problems } = useSource((canvas) => readBrand(canvas, node), node);
  const title = node.title || "Brand";
  const deck = useMemo(() => sampleDeck(title, brand), [title, brand]);
  return (
    <Dialog title={title} width={1180} onClose={onClose}>
      <div className="brand-studio">
        <BrandForm node={node} brand={brand} />
        <div className="stack">
          <div className="brand-samples" aria-hidden>
            {deck.slides.map((slide, index) => (
              <SlideView key={slide.text} slide={slide} deck={deck} number={index + 1} />
            ))}
          </div>
          {problems.length > 0 && <p role="status">{problems.join(" ")}</p>}
          <Uses brand={node} />
        </div>
      </div>
    </Dialog>
  );
}
