import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { pictureOf } from "../../../projections/canvas/parts.ts";
import { CHART_TYPES } from "../../../projections/render/design/chart-data.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { Style } from "../../../schema/theme.ts";
import { boundedText, Label } from "../../../schema/values.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { defineMaker } from "../makers/define.ts";
import type { Inputs } from "../makers/slots.ts";
import jobs from "./jobs.ts";
import { Pixels } from "./transform.ts";

const Written = boundedText(100_000);

function textFrom(inputs: Inputs, written: string | undefined, field: string): string {
  const text = inputs.one("source")?.text ?? written;
  if (!text?.trim()) throw new Refused(invalid(`Give ${field}, or a source node that holds it.`));
  return text;
}

export const renderMarkup = defineMaker({
  name: "render_markup",
  description: "Render HTML with CSS, or SVG, to a picture. Use it wherever lettering must be exact. No script runs.",
  family: "generation",
  kind: "image",
  slots: {
    source: { kinds: ["text", "page"], about: "A node that holds the markup" },
    pictures: { kinds: ["image"], about: "What the markup shows, by node id or file name", most: 36 },
  },
  settings: z.object({ markup: Written.optional(), width: Pixels.optional(), height: Pixels.optional() }),
  prepare({ markup, ...size }, inputs, { canvas }) {
    const source = inputs.one("source");
    const pictures = inputs.list("pictures").flatMap((node) => pictureOf(canvas, node) ?? []);
    return { title: source?.title || "Rendering", job: { markup: textFrom(inputs, markup, "markup"), size, pictures } };
  },
  async make({ markup, size, pictures }, { files, signal, saveAsset }) {
    return {
      asset: await saveAsset(
        await runInWorker(jobs, "renderMarkup", [markup, size, pictures, await pathsOf(files, pictures)], signal),
        "rendering.png",
      ),
    };
  },
});

const Look = { heading: Label.optional(), style: Style.optional() };

export const drawChart = defineMaker({
  name: "draw_chart",
  description: "Draw a chart as a picture. On a slide or a page, write a chart block instead, which stays editable.",
  family: "generation",
  kind: "image",
  slots: { source: { kinds: ["text"], about: "A node with a table or CSV" } },
  settings: z.object({
    type: z.enum(CHART_TYPES).default("bar"),
    data: Written.optional().describe("CSV: headings first, names in the first column"),
    ...Look,
  }),
  prepare({ type, data, heading = "", style = {} }, inputs) {
    const source = inputs.one("source");
    return {
      title: heading || (source ? nameOf(source) : "Chart"),
      job: { type, text: textFrom(inputs, data, "data"), heading, style },
    };
  },
  async make({ type, text, heading, style }, { signal, saveAsset }) {
    return {
      asset: await saveAsset(
        await runInWorker(jobs, "renderFigure", [type, text, heading, style], signal),
        "chart.png",
      ),
    };
  },
});

export const drawDiagram = defineMaker({
  name: "draw_diagram",
  description: "Draw a Mermaid flowchart as a picture. On a slide or a page, write a mermaid block instead.",
  family: "generation",
  kind: "image",
  slots: { source: { kinds: ["text"], about: "A node with a flowchart" } },
  settings: z.object({
    flowchart: Written.optional().describe('Such as "graph LR; A[Idea] -->|yes| B{Check}"'),
    ...Look,
  }),
  prepare: ({ flowchart, heading = "", style = {} }, inputs) => ({
    title: heading || "Diagram",
    job: { text: textFrom(inputs, flowchart, "flowchart"), heading, style },
  }),
  async make({ text, heading, style }, { signal, saveAsset }) {
    return {
      asset: await saveAsset(
        await runInWorker(jobs, "renderFigure", ["diagram", text, heading, style], signal),
        "diagram.png",
      ),
    };
  },
});
