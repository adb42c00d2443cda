import type { Element } from "hast";
import { s } from "hastscript";
import { type Box, centreOf, padded } from "../../values/geometry.ts";
import { chartMarks } from "./chart.ts";
import type { Grid, Line, Panel, Photo, Picture, Shape, TextLayout, TextRun, Wedge } from "./shapes.ts";
import { FONTS, type Paint, type Theme } from "./theme.ts";

/** Draws shapes as an SVG tree, which React can show and a server can serialize. Text only ever becomes text nodes. */

export interface SvgContext {
  theme: Theme;
  addressOf(picture: Picture): string;
}

export const CORNER = 8;

const round = (value: number): number => Math.round(value * 100) / 100;
const rounded = ({ x, y, width, height }: Box): Box => ({
  x: round(x),
  y: round(y),
  width: round(width),
  height: round(height),
});
const colorOf = ({ theme }: SvgContext, paint?: Paint): string | undefined => paint && theme.colors[paint];

const drawRun = (run: TextRun, context: SvgContext): Element =>
  s(
    "tspan",
    {
      fill: colorOf(context, run.link ? "accent1" : run.paint),
      fontWeight: run.bold ? 700 : undefined,
      fontStyle: run.italic ? "italic" : undefined,
      fontFamily: run.code ? FONTS.mono.stack : undefined,
      textDecoration: run.link ? "underline" : run.strike ? "line-through" : undefined,
    },
    // SVG would fold a code line's indentation into one space.
    run.text.replace(/^ | (?= )|(?<= ) /g, "\u00a0"),
  );

function drawText(text: TextLayout, box: Box, context: SvgContext): Element {
  const { align = "left", anchor = "top" } = text;
  let top = box.y + (box.height - text.height) * { top: 0, middle: 0.5, bottom: 1 }[anchor];
  const lines = text.paragraphs.flatMap(({ lines, size, leading, before, indent, hang, marker }) => {
    const x = round(box.x + { left: indent, center: box.width / 2, right: box.width }[align]);
    const first = round(top + before + leading / 2 + size * 0.35);
    top += before + leading * lines.length;
    const mark = typeof marker === "number" ? `${marker}.` : marker;
    return [
      mark ? s("text", { x: x - hang, y: first, fontSize: size, fill: colorOf(context, "accent1") }, mark) : undefined,
      ...lines.map((runs, index) =>
        s(
          "text",
          { x, y: first + index * leading, fontSize: size },
          runs.map((run) => drawRun(run, context)),
        ),
      ),
    ];
  });
  const textAnchor = { left: "start", center: "middle", right: "end" }[align];
  return s(
    "g",
    {
      fill: colorOf(context, text.paint),
      fontFamily: FONTS[text.face].stack,
      fontWeight: text.bold ? 700 : 400,
      textAnchor,
    },
    lines,
  );
}

function drawOutline(panel: Panel, context: SvgContext): Element {
  const look = {
    fill: colorOf(context, panel.fill) ?? "none",
    fillOpacity: panel.opacity,
    stroke: colorOf(context, panel.stroke),
    strokeWidth: panel.stroke && 1.5,
  };
  const { x, y } = centreOf(panel);
  const { width, height, outline } = panel;
  if (outline === "ellipse")
    return s("ellipse", { cx: round(x), cy: round(y), rx: width / 2, ry: height / 2, ...look });
  if (outline === "diamond") {
    return s("polygon", {
      points: [x, panel.y, panel.x + width, y, x, panel.y + height, panel.x, y].map(round).join(" "),
      ...look,
    });
  }
  return s("rect", {
    ...rounded(panel),
    rx: outline === "pill" ? height / 2 : outline === "rounded" ? CORNER : undefined,
    ...look,
  });
}

function drawLine({ points, paint, weight, opacity, arrow, dashed }: Line, context: SvgContext): Element[] {
  const stroke = colorOf(context, paint);
  const path = points.flatMap(({ x, y }) => [x, y].map(round)).join(" ");
  const line = s("polyline", {
    points: path,
    fill: "none",
    stroke,
    strokeWidth: weight,
    opacity,
    strokeDasharray: dashed ? "6 4" : undefined,
  });
  const [from, tip] = points.slice(-2);
  if (!arrow || !from || !tip) return [line];
  const degrees = round((Math.atan2(tip.y - from.y, tip.x - from.x) * 180) / Math.PI);
  return [
    line,
    s("path", {
      d: "M0 0L-8 -4V4Z",
      fill: stroke,
      transform: `translate(${round(tip.x)} ${round(tip.y)}) rotate(${degrees})`,
    }),
  ];
}

function drawWedge({ x, y, radius, from, to, fill }: Wedge, context: SvgContext): Element {
  const at = (turn: number): string =>
    `${round(x + radius * Math.sin(turn * 2 * Math.PI))} ${round(y - radius * Math.cos(turn * 2 * Math.PI))}`;
  const arc = (turn: number): string => `A${radius} ${radius} 0 0 1 ${at(turn)}`;
  const d = `M${x} ${y}L${at(from)}${arc((from + to) / 2)}${arc(to)}Z`;
  return s("path", { d, fill: colorOf(context, fill), stroke: colorOf(context, "background"), strokeWidth: 2 });
}

function drawGrid({ rows, columns, padding, ...box }: Grid, context: SvgContext): Element[] {
  let y = box.y;
  return rows.flatMap(({ height, fill, cells }) => {
    const row = { x: box.x, y, width: box.width, height };
    let x = box.x;
    y += height;
    const texts = cells.map((cell, index) => {
      const width = columns[index] ?? 0;
      x += width;
      return drawText(cell, { ...row, x: x - width + padding.x, width: width - 2 * padding.x }, context);
    });
    const rule = drawLine(
      {
        kind: "line",
        points: [
          { x: box.x, y },
          { x, y },
        ],
        paint: "muted",
        weight: 0.75,
        opacity: 0.25,
      },
      context,
    );
    return [drawOutline({ kind: "panel", ...row, fill }, context), ...rule, ...texts];
  });
}

const drawPhoto = (photo: Photo, context: SvgContext): Element =>
  s(
    "image",
    { ...rounded(photo), href: context.addressOf(photo.picture), preserveAspectRatio: "xMidYMid slice" },
    s("title", photo.alt),
  );

function draw(shape: Shape | Wedge, context: SvgContext): Element[] {
  switch (shape.kind) {
    case "panel":
      return [
        ...(shape.fill || shape.stroke ? [drawOutline(shape, context)] : []),
        ...(shape.text ? [drawText(shape.text, padded(shape, -(shape.padding ?? 0)), context)] : []),
      ];
    case "line":
      return drawLine(shape, context);
    case "wedge":
      return [drawWedge(shape, context)];
    case "photo":
      return [drawPhoto(shape, context)];
    case "grid":
      return drawGrid(shape, context);
    case "chart":
      return chartMarks(shape, context.theme).flatMap((mark) => draw(mark, context));
  }
}

export function svgOf(shapes: Shape[], view: Box, context: SvgContext): Element {
  const { x, y, width, height } = rounded(view);
  const ground: Shape = { kind: "panel", ...view, fill: "background" };
  return s(
    "svg",
    { xmlns: "http://www.w3.org/2000/svg", viewBox: `${x} ${y} ${width} ${height}`, width, height },
    [ground, ...shapes].flatMap((shape) => draw(shape, context)),
  );
}
