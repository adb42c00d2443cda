import type { ReactElement } from "react";
import { versions } from "../../../../projections/canvas/graph.ts";
import { styleHolder, styleIn } from "../../../../projections/canvas/parts.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { Direction, type Style } from "../../../../schema/theme.ts";
import type { Node } from "../../../sdk/index.ts";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { choose } from "../editing/versions.ts";
import { Swatch } from "./Swatch.tsx";

/** Chooses among the styles that were proposed for a deck or a site, or else among the built-in directions. */
export function StylePicker({ whole }: { whole: Node }): ReactElement {
  const workspace = useWorkspace();
  const { canvas } = useCanvas();
  const holder = styleHolder(canvas, whole);
  const present = styleIn(holder);
  const restyle = (style: Style): void =>
    void workspace.propose([{ type: "node.updated", data: { id: holder.id, params: { ...holder.params, style } } }]);
  const options =
    holder === whole
      ? Direction.options.map((direction) => ({
          key: direction,
          name: direction,
          style: { direction },
          isOn: themeOf(present).direction === direction,
          pick: () => restyle({ direction }),
        }))
      : versions(canvas, holder.id).map((node) => ({
          key: node.id,
          name: node.title || node.text,
          style: styleIn(node),
          isOn: node === holder,
          pick: () => choose(workspace, node, "selected"),
        }));
  return (
    <fieldset className="styles" aria-label="Style" disabled={!workspace.mayChange(holder)}>
      {options.map(({ key, name, style, isOn, pick }) => (
        <button key={key} type="button" aria-pressed={isOn} onClick={pick}>
          <Swatch style={style} name={name} />
        </button>
      ))}
      <form className="field grow" action={(form) => restyle({ brief: `${form.get("brief")}` })}>
        <input
          key={present.brief}
          name="brief"
          aria-label="Style brief"
          defaultValue={present.brief}
          maxLength={2_000}
          placeholder="Or in words, such as “dark, teal accent, serif”, then Enter"
        />
      </form>
    </fieldset>
  );
}
