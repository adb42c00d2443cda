import type { Fill, Panel, Shape } from "../../../../projections/render/design/shapes.ts";
import { type Box, type Point, padded } from "../../../../projections/values/geometry.ts";
import {
  type Border,
  bySide,
  colorIn,
  inset,
  lengthOf,
  radiiOf,
  readBorder,
  readGradient,
  readShadows,
  SIDES,
  split,
} from "./css.ts";
import { apply, clipPolygon, cornersOf, flatten, polygonArea, polygonPath, roundedPath, scaleOf } from "./geometry.ts";
import { backgroundPhoto } from "./photos.ts";
import { capture, clipped, type ElementScope, freeForm, outlineOf, selectorOf, warn } from "./scene.ts";
import type { ElementSnapshot } from "./snapshot.ts";

/** An element's shadows, backgrounds and borders as shapes. */

const grown = (radii: Point[], by: number): Point[] =>
  radii.map(({ x, y }) => (x > 0 ? { x: Math.max(0, x + by), y: Math.max(0, y + by) } : { x, y }));

function strokeOf({ width, style, color }: Border, scale: number): Pick<Panel, "stroke" | "weight" | "dash"> {
  const weight = width * scale;
  const dashes: Record<string, Panel["dash"]> = {
    dashed: width < 3 ? [3 * weight, 2 * weight] : [2 * weight, weight],
    dotted: [weight, weight],
  };
  return { stroke: color, weight, dash: dashes[style] };
}

/** Borders that differ from side to side are a shape each. They meet at the diagonal, which is how CSS draws triangles. */
function sideShapes(box: Box, radii: Point[], borders: Record<string, Border>, scope: ElementScope): Shape[] {
  const outer = cornersOf(box);
  const widths = bySide((side) => borders[side]?.width ?? 0);
  const inner = cornersOf(inset(box, widths));
  return SIDES.flatMap((side, index): Shape[] => {
    const border = borders[side];
    const next = (index + 1) % 4;
    const [a, b, c, d] = [outer[index], outer[next], inner[next], inner[index]];
    if (!border?.color || border.width <= 0 || !a || !b || !c || !d) return [];
    const { dash, weight = 1 } = strokeOf(border, scaleOf(scope.matrix));
    const middle = (p: Point, q: Point): Point => apply(scope.matrix, { x: (p.x + q.x) / 2, y: (p.y + q.y) / 2 });
    if (dash) return [{ kind: "line", points: [middle(a, d), middle(b, c)], paint: border.color, weight, dash }];
    const strip = clipPolygon([a, b, c, d], flatten(roundedPath(box, radii)));
    const plain = inset(box, {
      ...bySide(() => 0),
      [SIDES[(index + 2) % 4] ?? side]: (index % 2 ? box.width : box.height) - border.width,
    });
    const placed = strip.map((point) => apply(scope.matrix, point));
    const visible = clipped(placed, scope) ?? placed;
    const isPlain = plain.width * plain.height - polygonArea(strip) < 1.5;
    const outline = isPlain ? outlineOf(plain, [], scope) : visible.length > 2 && freeForm(polygonPath(visible));
    return outline ? [{ kind: "panel", ...outline, fill: border.color }] : [];
  });
}

/** The layers of a background, from the back. There are none if one of them cannot be a shape. */
function backgroundLayers(
  element: ElementSnapshot,
  box: Box,
  radii: Point[],
  scope: ElementScope,
): (Fill | Shape)[] | undefined {
  const { style } = element;
  const layers = split(style["background-image"]).map((image, index) => {
    const own = (name: "size" | "position" | "repeat"): string => {
      const values = split(style[`background-${name}`]);
      return values[index % values.length] ?? "";
    };
    if (image === "none") return [];
    if (image.startsWith("url("))
      return backgroundPhoto(
        image.slice(5, -2),
        { size: own("size"), position: own("position"), repeat: own("repeat") },
        box,
        radii,
        scope,
      );
    const gradient = /^(?:auto|cover|contain|100% 100%|100%)$/.test(own("size"))
      ? readGradient(image, box, scope.opacity)
      : undefined;
    return gradient && [gradient];
  });
  if (layers.includes(undefined)) return undefined;
  const color = colorIn(style["background-color"], scope.opacity);
  return [...(color ? [color] : []), ...layers.reverse().flatMap((layer): (Fill | Shape)[] => layer ?? [])];
}

export function boxShapes(element: ElementSnapshot, box: Box, scope: ElementScope): Shape[] {
  const { style } = element;
  if (style.visibility !== "visible" || box.width <= 0 || box.height <= 0) return [];
  const scale = scaleOf(scope.matrix);
  const radii = radiiOf(style, box);
  const shadows = readShadows(style["box-shadow"], scale, scope.opacity);
  const layers = style["background-clip"] === "text" ? [] : backgroundLayers(element, box, radii, scope);
  const spill = Math.max(0, ...shadows.map(({ x, y, blur, spread }) => Math.hypot(x, y) + blur + spread));
  if (!layers) return capture(element, scope, "conic, repeating or tiled background", false, spill);
  if (style["border-image-source"] !== "none") return capture(element, scope, "border image", false, spill);
  if (shadows.some(({ isInset }) => isInset))
    return capture(element, scope, "inset shadow like that of CSS", false, spill);

  const name = selectorOf(element);
  const panel = (area: Box, corners: Point[], look: Partial<Panel>): Panel[] => {
    const outline = outlineOf(area, corners, scope);
    return outline ? [{ kind: "panel", name, link: scope.link, ...outline, ...look }] : [];
  };
  const ring = (border: Border, offset: number): Panel[] =>
    border.color && border.width > 0 ? panel(padded(box, offset), grown(radii, offset), strokeOf(border, scale)) : [];
  const borders = bySide((side) => readBorder(style[`border-${side}`], scope.opacity));
  const isEven = SIDES.every((side) => style[`border-${side}`] === style["border-top"]);
  const fills = layers.flatMap((layer) =>
    typeof layer === "object" && "kind" in layer ? layer : panel(box, radii, { fill: layer }),
  );
  const edges = isEven ? ring(borders.top, -borders.top.width / 2) : sideShapes(box, radii, borders, scope);
  const [[fill], [edge]] = [fills, edges];
  const body =
    isEven && fills.length === 1 && fill?.kind === "panel" && edge?.kind === "panel"
      ? [{ ...edge, fill: fill.fill }]
      : [...fills, ...edges];

  // A shape has one blurred shadow. One with a spread and no blur is a ring, or a larger shape behind.
  const isBehind = ({ blur, spread }: (typeof shadows)[number]): boolean => blur === 0 && spread !== 0;
  const behind = shadows
    .filter(isBehind)
    .reverse()
    .flatMap(({ x, y, spread, color }) => {
      const width = spread / scale;
      if (x === 0 && y === 0) return ring({ width, style: "solid", color }, width / 2);
      return panel(padded({ ...box, x: box.x + x / scale, y: box.y + y / scale }, width), grown(radii, width), {
        fill: color,
      });
    });
  const [shadow, ...others] = shadows.filter((each) => !isBehind(each)).sort((a, b) => b.blur - a.blur);
  if (others.length > 0)
    warn(scope.scene, "approximated", `A shape in PowerPoint has one shadow, so <${name}> keeps only its widest.`);
  const [back] = body;
  if (shadow && (back?.kind === "panel" || back?.kind === "photo")) back.shadow = shadow;
  const outline = readBorder(style.outline.replace(/(\S+) (\S+px)$/, "$2 $1"), scope.opacity);
  return [...behind, ...body, ...ring(outline, lengthOf(style["outline-offset"]) + outline.width / 2)];
}
