import type { Color, Gradient, Shadow, ShapeSide, Sides } from "../../../../projections/render/design/shapes.ts";
import type { Box, Point } from "../../../../projections/values/geometry.ts";
import type { ComputedStyle, ElementSnapshot } from "./snapshot.ts";

/** Reads computed CSS values, in which lengths are pixels or percentages and colours are `#rrggbbaa`. */

export const SIDES = ["top", "right", "bottom", "left"] as const;
const HEX = /#[0-9a-f]{8}/;

export const bySide = <Value>(read: (side: ShapeSide) => Value): Sides<Value> => ({
  top: read("top"),
  right: read("right"),
  bottom: read("bottom"),
  left: read("left"),
});

/** Splits at the separators that are outside all brackets and quotes. */
export function split(value: string, separator = ","): string[] {
  const parts = [""];
  let depth = 0;
  for (const [token] of value.matchAll(/"(?:\\.|[^"\\])*"|./gs)) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (token === separator && depth === 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** A length, a percentage of `whole`, or a `calc()` that adds the two. */
export const lengthOf = (value = "", whole = 0): number =>
  Array.from(value.matchAll(/(- )?(-?[\d.]+(?:e[-+]?\d+)?)(%?)/g)).reduce(
    (sum, [, minus, amount, percent]) => sum + (minus ? -1 : 1) * Number(amount) * (percent ? whole / 100 : 1),
    0,
  );

export const alphaOf = (color: string): number => Number.parseInt(color.slice(7) || "ff", 16) / 255;

export const faded = (color: string, opacity: number): Color =>
  `#${color.slice(1, 7)}${Math.round(alphaOf(color) * opacity * 255)
    .toString(16)
    .padStart(2, "0")}`;

/** The colour in a value, unless it is invisible. */
export function colorIn(value: string, opacity = 1): Color | undefined {
  const [color] = value.match(HEX) ?? [];
  return color && alphaOf(color) * opacity > 0.002 ? faded(color, opacity) : undefined;
}

export interface Border {
  width: number;
  style: string;
  color?: Color;
}

export function readBorder(value: string, opacity = 1): Border {
  const [width, style = "none"] = value.replace(HEX, "").trim().split(" ");
  return { width: /none|hidden/.test(value) ? 0 : lengthOf(width), style, color: colorIn(value, opacity) };
}

export const inset = ({ x, y, width, height }: Box, { top, right, bottom, left }: Sides<number>): Box => ({
  x: x + left,
  y: y + top,
  width: Math.max(0, width - left - right),
  height: Math.max(0, height - top - bottom),
});

export const borderWidths = (style: ComputedStyle): Sides<number> =>
  bySide((side) => readBorder(style[`border-${side}`]).width);

export const contentBox = ({ box, style }: ElementSnapshot): Box =>
  inset(
    inset(box, borderWidths(style)),
    bySide((side) => lengthOf(style[`padding-${side}`])),
  );

/** Clockwise from the top left, reduced as CSS reduces radii that do not fit. */
export function radiiOf(style: ComputedStyle, { width, height }: Box): Point[] {
  const radii = (["top-left", "top-right", "bottom-right", "bottom-left"] as const).map((corner) => {
    const [across, down = across] = split(style[`border-${corner}-radius`], " ");
    return { x: lengthOf(across, width), y: lengthOf(down, height) };
  });
  const [a = { x: 0, y: 0 }, b = a, c = a, d = a] = radii;
  const fit = Math.min(1, width / (a.x + b.x), width / (c.x + d.x), height / (a.y + d.y), height / (b.y + c.y)) || 0;
  return radii.map(({ x, y }) => ({ x: x * fit, y: y * fit }));
}

export const readShadows = (
  value: string,
  scale: number,
  opacity: number,
): (Shadow & { spread: number; isInset: boolean })[] =>
  split(value).flatMap((shadow) => {
    const color = colorIn(shadow, opacity);
    const [x = 0, y = 0, blur = 0, spread = 0] = (shadow.match(/\S+px/g) ?? []).map(
      (length) => lengthOf(length) * scale,
    );
    return color ? { x, y, blur, spread, color, isInset: shadow.includes("inset") } : [];
  });

/** CSS fades a transparent stop from its neighbour's colour, while DrawingML would fade through black. */
export function evenStops(stops: Gradient["stops"]): Gradient["stops"] {
  const tinted = stops.flatMap((stop, index) =>
    alphaOf(stop.color) > 0
      ? stop
      : [stops[index - 1], stops[index + 1]].flatMap((other) =>
          other ? { at: stop.at, color: faded(other.color, 0) } : [],
        ),
  );
  const [first, last] = [tinted[0], tinted.at(-1)];
  return [
    ...(first && first.at > 0 ? [{ ...first, at: 0 }] : []),
    ...tinted,
    ...(last && last.at < 1 ? [{ ...last, at: 1 }] : []),
  ];
}

function readStops(parts: string[], length: number, opacity: number): Gradient["stops"] {
  const stops = parts.flatMap((part) => {
    const [color = "", ...positions] = split(part, " ");
    if (!HEX.test(color)) return [];
    return (positions.length > 0 ? positions : [undefined]).map((at) => ({
      color: faded(color, opacity),
      at: at === undefined ? undefined : lengthOf(at, length) / length,
    }));
  });
  let reached = 0;
  return stops.map(({ color, at }, index) => {
    const next = stops.findIndex(
      (stop, other) => other >= index && (stop.at !== undefined || other === stops.length - 1),
    );
    const between = index === 0 ? 0 : reached + ((stops[next]?.at ?? 1) - reached) / (next - index + 1);
    reached = Math.max(reached, at ?? between);
    return { color, at: reached };
  });
}

/** A linear or radial gradient. DrawingML has no conic or repeating ones. */
export function readGradient(value: string, { width, height }: Box, opacity: number): Gradient | undefined {
  const [, type, inner = ""] = value.match(/^(linear|radial)-gradient\((.*)\)$/) ?? [];
  if (!type) return undefined;
  const parts = split(inner);
  const setting = HEX.test(parts[0] ?? "") ? "" : (parts[0] ?? "");
  if (type === "radial") {
    const [size = "", position = "50% 50%"] = setting.split(/\bat /);
    const [left, top] = split(position, " ");
    const centre = { x: lengthOf(left, width) / width, y: lengthOf(top, height) / height };
    const reach = Math.hypot(Math.max(centre.x, 1 - centre.x) * width, Math.max(centre.y, 1 - centre.y) * height);
    const radius = /closest/.test(size)
      ? Math.min(width, height) / 2
      : lengthOf(size.match(/\S+(?:px|%)/)?.[0], width) || reach;
    const stops = readStops(parts, radius, opacity).map(({ at, color }) => ({ at: (at * radius) / reach, color }));
    return { stops: evenStops(stops), angle: 0, centre };
  }
  const [across, down] = [
    Number(/right/.test(setting)) - Number(/left/.test(setting)),
    Number(/bottom/.test(setting)) - Number(/top/.test(setting)),
  ];
  const degrees = setting.match(/(-?[\d.]+)deg/)?.[1];
  const turn = degrees
    ? ((Number(degrees) - 90) * Math.PI) / 180
    : across || down
      ? Math.atan2(down * width, across * height)
      : Math.PI / 2;
  const length = Math.abs(width * Math.cos(turn)) + Math.abs(height * Math.sin(turn));
  return { stops: evenStops(readStops(parts, length, opacity)), angle: (turn * 180) / Math.PI };
}
