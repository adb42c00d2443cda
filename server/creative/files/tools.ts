import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { counted } from "../../../projections/values/excerpt.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { boundedText, Label, Name } from "../../../schema/values.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { defineMaker } from "../makers/define.ts";
import { stemOf } from "../makers/file-names.ts";
import { DELIVERABLES, formatFor } from "./deliverables.ts";

const MOST_LISTED = 100;

export const listFiles = defineTool({
  name: "list_files",
  description: "List the project's files, newest first, with the nodes that show them.",
  family: "native",
  effects: [],
  input: z.strictObject({ matching: Label.optional().describe('Part of a name or a type, such as "pdf"') }),
  run({ matching = "" }, { canvas }) {
    const holders = new Map(
      [...canvas.nodes.values()].flatMap(({ id, outputs = [] }) => outputs.map((hash) => [hash, id] as const)),
    );
    const found = [...canvas.assets.values()].filter(
      ({ hash, name = "", type }) =>
        holders.has(hash) && `${name} ${type}`.toLowerCase().includes(matching.toLowerCase()),
    );
    const files = found
      .reverse()
      .slice(0, MOST_LISTED)
      .map(({ hash, ...file }) => ({ ...file, node: holders.get(hash) }));
    return {
      summary: `Found ${counted(found.length, "file")}`,
      result: { files, leftOut: found.length - files.length },
    };
  },
});

export const writeFile = defineMaker({
  name: "write_file",
  description: "Save text as a file of the project, to be downloaded.",
  family: "native",
  kind: "file",
  slots: { source: { kinds: ["text", "page"], about: "A node whose text is saved" } },
  settings: z.object({ name: Name.describe('Such as "shots.csv"'), content: boundedText(100_000).optional() }),
  prepare({ name, content }, inputs) {
    const text = inputs.one("source")?.text ?? content;
    if (text === undefined) throw new Refused(invalid("Give content, or a source node."));
    return { title: name, job: { name, text } };
  },
  make: async ({ name, text }, { saveAsset }) => ({ asset: await saveAsset(Buffer.from(text), name) }),
});

export const exportFile = defineMaker({
  name: "export_file",
  description: "Put a deck on the canvas as a PPTX file, or a site as a zip that works offline.",
  family: "native",
  kind: "file",
  slots: { work: { kinds: ["deck", "slide", "page"], about: "The deck, or any page of the site", required: true } },
  settings: z.object({}),
  prepare(_settings, inputs, { canvas }) {
    const work = inputs.need("work");
    const format = formatFor(work);
    const { source, parts } = DELIVERABLES[format].gather(canvas, work);
    const name = `${stemOf(nameOf(work))}.${DELIVERABLES[format].extension}`;
    return { title: name, job: { format, name, source }, reads: parts.filter((part) => part !== work) };
  },
  make: async ({ format, name, source }, { files, signal, saveAsset }) => ({
    asset: await saveAsset(await DELIVERABLES[format].write(source, files, signal), name),
  }),
});
