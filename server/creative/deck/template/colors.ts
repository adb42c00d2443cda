import { colord, extend } from "colord";
import names from "colord/plugins/names";
import { at, attribute, childrenOf, numberAt } from "../../office/elements.ts";
import { type OpenLayout, themeElement } from "./presentation.ts";

extend([names]);

export interface Shade {
  hex: `#${string}`;
  opacity: number;
}

/** The colour of a role such as `tx1` or `accent2`, through the layout's colour map. */
export function schemeColor(role: string, layout: OpenLayout): Shade | undefined {
  const { file, path, master } = layout;
  const map = at(file.root(path), "clrMapOvr/overrideClrMapping") ?? at(file.root(master), "clrMap");
  const slot = themeElement(layout, `clrScheme/${attribute(map, role) ?? role}`);
  return at(slot, "schemeClr") ? undefined : colorIn(slot, layout);
}

const toLinear = (value: number): number => (value / 255) ** 2.2;
const fromLinear = (value: number): number => 255 * value ** (1 / 2.2);

function baseOf(color: Element, layout: OpenLayout, given?: Shade): string | undefined {
  const value = attribute(color, "val") ?? "";
  const channel = (name: string): number => fromLinear(numberAt(color, name) / 100_000);
  switch (color.localName) {
    case "srgbClr":
      return `#${value}`;
    case "sysClr":
      return `#${attribute(color, "lastClr") ?? (value === "window" ? "ffffff" : "000000")}`;
    case "prstClr":
      return value
        .replace(/^dk/, "dark")
        .replace(/^lt/, "light")
        .replace(/^med(?!ium)/, "medium");
    case "scrgbClr":
      return colord({ r: channel("r"), g: channel("g"), b: channel("b") }).toHex();
    case "schemeClr":
      return (value === "phClr" ? given : schemeColor(value, layout))?.hex;
  }
}

/** The colour that an element such as `solidFill` holds. `given` stands for `phClr` in a theme's styles. */
export function colorIn(holder: Element | undefined, layout: OpenLayout, given?: Shade): Shade | undefined {
  const [element] = childrenOf(holder);
  const base = element && baseOf(element, layout, given);
  if (!base) return undefined;
  let [color, opacity] = [colord(base), 1];
  for (const change of childrenOf(element)) {
    const share = numberAt(change, "val") / 100_000;
    const [{ h, s, l }, { r, g, b }] = [color.toHsl(), color.toRgb()];
    const toward = (pole: number) => {
      const mixed = (value: number): number => fromLinear(toLinear(value) * share + pole * (1 - share));
      return { r: mixed(r), g: mixed(g), b: mixed(b) };
    };
    const changed = {
      lumMod: { h, s, l: l * share },
      lumOff: { h, s, l: l + 100 * share },
      satMod: { h, s: s * share, l },
      tint: toward(1),
      shade: toward(0),
    }[change.localName];
    if (changed) color = colord(changed);
    if (change.localName === "alpha") opacity = share;
  }
  return { hex: `#${color.toHex().slice(1, 7)}`, opacity };
}
