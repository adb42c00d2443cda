import type { Element } from "hast";
import { select, selectAll } from "hast-util-select";
import rehypeParse from "rehype-parse";
import { unified } from "unified";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { type Box, centreOf, overlaps, padded } from "../../values/geometry.ts";
import { gatherArrows, glueConnectors } from "./connectors.ts";
import { figureShape, withArrowhead } from "./diagram-figures.ts";
import { isCentredOn, labelShape } from "./diagram-labels.ts";
import { type DiagramScope, enter, numberIn } from "./diagram-scope.ts";
import { renderMermaid } from "./mermaid.ts";
import { MERMAID_TEXT } from "./mermaid-config.ts";
import { type Drawing, extentOf, type Line, type Panel } from "./shapes.ts";
import type { Theme } from "./theme.ts";

/** The sizes of a diagram's text, in points, above which it does not grow and below which it is hard to read. */
const [LARGEST, SMALLEST] = [20, 9];
const parser = unified().use(rehypeParse, { fragment: true, space: "svg" });

/** Mermaid groups a box with its label, and a line with its arrowhead. Each such pair becomes one shape. */
function shapesIn(group: Element, outer: DiagramScope): (Panel | Line)[] {
  const shapes: (Panel | Line)[] = [];
  const elements = group.children.filter((child) => child.type === "element");
  const hasOneLabel = elements.filter(({ tagName }) => tagName === "text").length === 1;
  const isEdgeLabel = `${group.properties.className}`.includes("edgeLabel");
  for (const element of elements) {
    const scope = enter(outer, element);
    if (/^(?:g|a|svg)$/.test(element.tagName)) shapes.push(...shapesIn(element, scope));
    const shape = (element.tagName === "text" ? labelShape : figureShape)(element, scope);
    if (!shape) continue;
    const [line, holder] = [
      shapes.findLast(({ kind }) => kind === "line"),
      shapes.find(({ kind }) => kind === "panel"),
    ];
    const arrow = shape.kind === "panel" && line?.kind === "line" && withArrowhead(line, shape);
    if (arrow) Object.assign(line, arrow);
    else if (
      shape.kind === "panel" &&
      hasOneLabel &&
      holder?.kind === "panel" &&
      !holder.text &&
      isCentredOn(shape, holder)
    )
      Object.assign(holder, { text: shape.text }, isEdgeLabel && { stroke: undefined });
    else shapes.push(shape);
  }
  return shapes;
}

/** Mermaid's drawing of a diagram as editable shapes, as large as fits in the middle of the box. */
export function diagramShapes(source: string, box: Box, theme: Theme): Drawing {
  const { svg, width, height, problems } = renderMermaid(source, theme);
  const root = select("svg", parser.parse(svg));
  if (!root) throw new Error("Mermaid drew no SVG.");
  const [left, top] = `${root.properties.viewBox}`.split(" ").map(numberIn);
  const scale = Math.min(LARGEST / MERMAID_TEXT, box.width / width, box.height / height);
  const centre = centreOf(box);
  const view = centreOf({ x: left ?? 0, y: top ?? 0, width, height });
  const gradients = new Map(
    selectAll("linearGradient", root).map((each) => [
      `url(#${each.properties.id})`,
      `${select("stop", each)?.properties.stopColor}`,
    ]),
  );
  const transform = `translate(${centre.x} ${centre.y}) scale(${scale}) translate(${-view.x} ${-view.y})`;
  const scope = {
    theme,
    gradients,
    transform,
    opacity: 1,
    style: { fill: theme.colors.ink, fontSize: `${MERMAID_TEXT}` },
  };
  // A Gantt chart draws today's line even when that lies outside it.
  const shapes = shapesIn(root, enter(scope, root)).filter(
    (shape) => shape.kind === "panel" || overlaps(padded(extentOf([shape]), 1), box),
  );
  if (shapes.length === 0)
    throw new Refused(invalid("The diagram is empty. Write one like: graph LR; A[Start] --> B[End]"));
  gatherArrows(shapes);
  glueConnectors(shapes);
  const size = Math.round(scale * MERMAID_TEXT);
  const losses = [
    size < SMALLEST && `The diagram fits only with text of ${size} points. Split it, or change its direction.`,
    select("image", root) && "The pictures in the diagram were left out.",
  ];
  return { shapes, load: 0, problems: [...problems, ...losses.filter((loss) => typeof loss === "string")] };
}
