import { at, attribute, childrenOf, numberAt } from "../../office/elements.ts";

/** A shape's geometry as SVG path data, in a box at the origin. */

const radians = (angle: number): number => (angle / 60_000) * (Math.PI / 180);

/** The operators of shape guides (ECMA-376, part 1, 20.1.9.11). */
const OPERATORS: Record<string, (x: number, y: number, z: number) => number> = {
  val: (x) => x,
  "*/": (x, y, z) => (x * y) / z,
  "+-": (x, y, z) => x + y - z,
  "+/": (x, y, z) => (x + y) / z,
  "?:": (x, y, z) => (x > 0 ? y : z),
  abs: (x) => Math.abs(x),
  min: (x, y) => Math.min(x, y),
  max: (x, y) => Math.max(x, y),
  pin: (x, y, z) => Math.min(Math.max(x, y), z),
  sqrt: (x) => Math.sqrt(x),
  mod: (x, y, z) => Math.hypot(x, y, z),
  sin: (x, y) => x * Math.sin(radians(y)),
  cos: (x, y) => x * Math.cos(radians(y)),
  tan: (x, y) => x * Math.tan(radians(y)),
  at2: (x, y) => Math.atan2(y, x) / radians(1),
  cat2: (x, y, z) => x * Math.cos(Math.atan2(z, y)),
  sat2: (x, y, z) => x * Math.sin(Math.atan2(z, y)),
};

/** Returns a lookup of numbers and of the names that the geometry defines. */
function guidesOf(geometry: Element | undefined, w: number, h: number): (name?: string) => number | undefined {
  const known = new Map(
    Object.entries({
      w,
      h,
      l: 0,
      t: 0,
      r: w,
      b: h,
      hc: w / 2,
      vc: h / 2,
      ss: Math.min(w, h),
      ls: Math.max(w, h),
      c: 21_600_000,
    }),
  );
  const read = (name = ""): number | undefined => {
    const [, times, whole = "", parts] = name.match(/^(\d?)(w|h|ss|c)d(\d+)$/) ?? [];
    if (parts) return (Number(times || 1) * (known.get(whole) ?? 0)) / Number(parts);
    return known.get(name) ?? (/^-?\d/.test(name) ? Number(name) : undefined);
  };
  for (const guide of [...childrenOf(at(geometry, "avLst")), ...childrenOf(at(geometry, "gdLst"))]) {
    const [operator = "", ...operands] = (attribute(guide, "fmla") ?? "").split(/\s+/);
    const [x = 0, y = 0, z = 0] = operands.map(read);
    known.set(attribute(guide, "name") ?? "", OPERATORS[operator]?.(x, y, z) || 0);
  }
  return read;
}

function customPath(path: Element, read: (name?: string) => number | undefined, width: number, height: number): string {
  const [across, down] = [width / (numberAt(path, "w") || width), height / (numberAt(path, "h") || height)];
  const value = (element: Element, name: string): number => read(attribute(element, name)) ?? 0;
  let [x, y] = [0, 0];
  const point = (): string => `${x * across} ${y * down}`;
  const arc = (step: Element): string => {
    const [wide, high] = [value(step, "wR"), value(step, "hR")];
    const [start, sweep] = [radians(value(step, "stAng")), radians(value(step, "swAng"))];
    const onEllipse = (angle: number): [number, number] => {
      const turn = Math.atan2(wide * Math.sin(angle), high * Math.cos(angle));
      return [wide * Math.cos(turn), high * Math.sin(turn)];
    };
    const centre = [x - onEllipse(start)[0], y - onEllipse(start)[1]] as const;
    // In two halves, since one SVG arc cannot be a whole ellipse.
    const halves = [0.5, 1].map((share) => {
      const [right, below] = onEllipse(start + sweep * share);
      [x, y] = [centre[0] + right, centre[1] + below];
      return `A${wide * across} ${high * down} 0 0 ${Number(sweep > 0)} ${point()}`;
    });
    return halves.join("");
  };
  const steps = childrenOf(path).map((step) => {
    if (step.localName === "arcTo") return arc(step);
    const points = childrenOf(step, "pt").map((each) => {
      [x, y] = [value(each, "x"), value(each, "y")];
      return point();
    });
    return `${{ moveTo: "M", lnTo: "L", quadBezTo: "Q", cubicBezTo: "C" }[step.localName] ?? "Z"}${points.join(" ")}`;
  });
  return steps.join("");
}

const SAME_AS = new Map(
  Object.entries({
    flowChartProcess: "rect",
    flowChartAlternateProcess: "roundRect",
    flowChartDecision: "diamond",
    flowChartConnector: "ellipse",
  }),
);

function presetPath(name: string, w: number, h: number, adjustment: number | undefined): string | undefined {
  const inset = (usual: number): number => (Math.min(w, h) * (adjustment ?? usual)) / 100_000;
  const polygon = (...corners: number[]): string => `M${corners.join(" ")}Z`;
  const [quarter, half] = [inset(25_000), inset(50_000)];
  const radius = Math.min(inset(16_667), w / 2, h / 2);
  const [head, bend] = [Math.min(w, h) / 2, (w * (adjustment ?? 50_000)) / 100_000];
  const corner = `a${radius} ${radius} 0 0 1`;
  return new Map(
    Object.entries({
      rect: polygon(0, 0, w, 0, w, h, 0, h),
      roundRect: `M${radius} 0H${w - radius}${corner} ${radius} ${radius}V${h - radius}${corner} ${-radius} ${radius}H${radius}${corner} ${-radius} ${-radius}V${radius}${corner} ${radius} ${-radius}Z`,
      ellipse: `M0 ${h / 2}a${w / 2} ${h / 2} 0 0 1 ${w} 0a${w / 2} ${h / 2} 0 0 1 ${-w} 0Z`,
      line: `M0 0L${w} ${h}`,
      straightConnector1: `M0 0L${w} ${h}`,
      triangle: polygon(0, h, (w * (adjustment ?? 50_000)) / 100_000, 0, w, h),
      rtTriangle: polygon(0, 0, w, h, 0, h),
      diamond: polygon(w / 2, 0, w, h / 2, w / 2, h, 0, h / 2),
      parallelogram: polygon(quarter, 0, w, 0, w - quarter, h, 0, h),
      trapezoid: polygon(quarter, 0, w - quarter, 0, w, h, 0, h),
      hexagon: polygon(quarter, 0, w - quarter, 0, w, h / 2, w - quarter, h, quarter, h, 0, h / 2),
      homePlate: polygon(0, 0, w - half, 0, w, h / 2, w - half, h, 0, h),
      chevron: polygon(0, 0, w - half, 0, w, h / 2, w - half, h, 0, h, half, h / 2),
      rightArrow: polygon(
        0,
        h / 4,
        w - head,
        h / 4,
        w - head,
        0,
        w,
        h / 2,
        w - head,
        h,
        w - head,
        h * 0.75,
        0,
        h * 0.75,
      ),
      leftArrow: polygon(w, h / 4, head, h / 4, head, 0, 0, h / 2, head, h, head, h * 0.75, w, h * 0.75),
      downArrow: polygon(
        w / 4,
        0,
        w / 4,
        h - head,
        0,
        h - head,
        w / 2,
        h,
        w,
        h - head,
        w * 0.75,
        h - head,
        w * 0.75,
        0,
      ),
      upArrow: polygon(w / 4, h, w / 4, head, 0, head, w / 2, 0, w, head, w * 0.75, head, w * 0.75, h),
      bentConnector2: `M0 0H${w}V${h}`,
      bentConnector3: `M0 0H${bend}V${h}H${w}`,
      curvedConnector3: `M0 0C${bend} 0 ${bend} ${h} ${w} ${h}`,
      flowChartDocument: `M0 0H${w}V${h * 0.802}C${w / 2} ${h * 0.802} ${w / 2} ${h * 1.107} 0 ${h * 0.934}Z`,
    }),
  ).get(name);
}

export interface OutlinePath {
  d: string;
  isFilled: boolean;
  isStroked: boolean;
}

/** A preset that is not known here is drawn as a rectangle, and `onUnknown` gets its name. */
export function outlineOf(
  geometry: Element | undefined,
  width: number,
  height: number,
  onUnknown: (name: string) => void,
): OutlinePath[] {
  const read = guidesOf(geometry, width, height);
  if (geometry?.localName === "custGeom")
    return childrenOf(at(geometry, "pathLst")).map((path) => ({
      d: customPath(path, read, width || 1, height || 1),
      isFilled: attribute(path, "fill") !== "none",
      isStroked: !/^(?:0|false)$/.test(attribute(path, "stroke") ?? ""),
    }));
  const name = attribute(geometry, "prst") ?? "rect";
  const d = presetPath(SAME_AS.get(name) ?? name, width, height, read("adj") ?? read("adj1"));
  if (!d) onUnknown(name);
  return [{ d: d ?? `M0 0H${width}V${height}H0Z`, isFilled: !d || d.endsWith("Z"), isStroked: true }];
}
