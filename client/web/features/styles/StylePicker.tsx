import { type ReactElement, useState } from "react";
import { type BrandedStyle, brandOf, brandsOn, readBrand } from "../../../../projections/canvas/brand.ts";
import { versions } from "../../../../projections/canvas/graph.ts";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { chosenFor, styleHolder, styleIn } from "../../../../projections/canvas/parts.ts";
import { applyBrand, removeBrand } from "../../../../projections/editing/branding.ts";
import { connect, obstaclesOn, select } from "../../../../projections/editing/commands.ts";
import { briefProblem, styleProblems } from "../../../../projections/render/design/style-problems.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { freeSpot } from "../../../../projections/values/geometry.ts";
import { Direction, type Style } from "../../../../schema/theme.ts";
import { type Canvas, type Draft, type Node, newId } from "../../../sdk/index.ts";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { Swatch } from "./Swatch.tsx";

interface StyleOption {
  key: string;
  name: string;
  style: BrandedStyle;
  isOn: boolean;
  drafts(): Draft[];
}

/** A typed brief joins the proposed styles as one more, so that none of them is overwritten. */
function addCandidate(canvas: Canvas, holder: Node, brief: string): Draft[] {
  const { width, height } = holder;
  const id = newId();
  const box = { ...freeSpot(obstaclesOn(canvas), holder), width, height };
  return [
    { type: "node.created", data: { id, kind: "text", ...box, text: brief, params: { style: {} } } },
    connect(newId(), holder.id, id, "lineage"),
    ...versions(canvas, holder.id)
      .filter(({ choice }) => choice === "selected")
      .map((other): Draft => ({ type: "node.chosen", data: { id: other.id, choice: null } })),
    { type: "node.chosen", data: { id, choice: "selected" } },
  ];
}

/** Chooses among the project's brands, and the styles that were proposed for a deck or a site or else the built-in ones. */
export function StylePicker({ whole }: { whole: Node }): ReactElement {
  const workspace = useWorkspace();
  const { canvas } = useCanvas();
  const [refusal, setRefusal] = useState<string>();
  const holder = styleHolder(canvas, whole);
  const present = styleIn(holder);
  const branded = brandOf(canvas, whole)?.node;
  const restyle = (style: Style): Draft[] => [
    { type: "node.updated", data: { id: whole.id, params: { ...whole.params, style } } },
  ];
  const brands = brandsOn(canvas)
    .filter((node) => chosenFor(canvas, node) === node)
    .map(
      (node): StyleOption => ({
        key: node.id,
        name: nameOf(node),
        style: { brand: readBrand(canvas, node).brand },
        isOn: node === branded,
        drafts: () => applyBrand(canvas, node.id, whole.id, newId()),
      }),
    );
  const unbranded = (drafts: Draft[]): Draft[] => [...removeBrand(canvas, whole.id), ...drafts];
  const styles: StyleOption[] =
    holder === whole
      ? Direction.options.map((direction) => ({
          key: direction,
          name: direction,
          style: { direction },
          isOn: !branded && themeOf(present).direction === direction,
          drafts: () => unbranded(restyle({ direction })),
        }))
      : versions(canvas, holder.id).map((node) => ({
          key: node.id,
          name: node.title || node.text,
          style: styleIn(node),
          isOn: !branded && node === holder,
          drafts: () => unbranded(select(canvas, node.id)),
        }));

  function propose(drafts: Draft[]): void {
    setRefusal(undefined);
    if (drafts.length > 0) void workspace.propose(drafts);
  }
  function describe(brief: string): void {
    const problem = briefProblem(brief);
    if (problem) setRefusal(problem);
    else if (holder === whole) propose(unbranded(restyle({ brief })));
    else if (brief) propose(unbranded(brief === present.brief ? [] : addCandidate(canvas, holder, brief)));
  }

  return (
    <fieldset className="styles" aria-label="Style" disabled={!workspace.mayChange(holder)}>
      {[...brands, ...styles].map(({ key, name, style, isOn, drafts }) => (
        <button key={key} type="button" aria-pressed={isOn} onClick={() => propose(drafts())}>
          <Swatch style={style} name={name} />
        </button>
      ))}
      <form
        className="field grow"
        onSubmit={(event) => {
          event.preventDefault();
          const form = event.currentTarget;
          const brief = `${new FormData(form).get("brief")}`.trim();
          describe(brief);
          // Words that were not understood stay, to be corrected.
          if (!briefProblem(brief)) form.reset();
        }}
      >
        <input
          key={present.brief}
          name="brief"
          aria-label="Style brief"
          defaultValue={present.brief}
          maxLength={2_000}
          placeholder="Or in words, such as “dark, teal accent, serif”, then Enter"
        />
        <output className="small">{refusal ?? styleProblems(canvas, whole).join(" ")}</output>
      </form>
    </fieldset>
  );
}
