import { readFile } from "node:fs/promises";
import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import { connect } from "../../../projections/editing/commands.ts";
import { counted } from "../../../projections/values/excerpt.ts";
import { freeSpot } from "../../../projections/values/geometry.ts";
import type { Asset } from "../../../schema/asset.ts";
import type { Draft } from "../../../schema/events.ts";
import { inMiB } from "../../../schema/limits.ts";
import { DEFAULT_SIZE } from "../../../schema/node.ts";
import { Refused, tooLarge } from "../../../schema/refusal.ts";
import { defineMaker } from "../makers/define.ts";
import { readWith } from "./read.ts";

export const PAGE_OF_TEXT = { width: 420, height: 520 };
const LARGEST = 50 * 1024 * 1024;
const MOST_PICTURES = 100;

export const readDocument = defineMaker({
  name: "read_document",
  description: "Read a PDF, DOCX, XLSX, Markdown, CSV or HTML file into a Markdown note.",
  family: "native",
  kind: "text",
  slots: { file: { kinds: ["file"], about: "The uploaded file", required: true } },
  settings: z.object({}),
  prepare(_settings, inputs, { canvas }) {
    const node = inputs.need("file");
    const { type = "", size = 0, name = node.title } = assetOf(canvas, node) ?? {};
    if (size > LARGEST) throw new Refused(tooLarge(`A document is read up to ${inMiB(LARGEST)}.`));
    return { title: nameOf(node), job: { hash: inputs.fileOf(node).hash, type, name }, size: PAGE_OF_TEXT };
  },
  async make({ hash, ...file }, { files, registry, signal, saveAsset, id, newId }) {
    const { text, pictures = [] } = await readWith(
      registry.readers,
      await readFile(await files.pathOf(hash)),
      file,
      signal,
    );
    const saved: [string, Asset][] = [];
    for (const { name, bytes } of pictures.slice(0, MOST_PICTURES)) saved.push([name, await saveAsset(bytes, name)]);
    return {
      fields: { text },
      remark:
        pictures.length > MOST_PICTURES ? `Only the first ${counted(MOST_PICTURES, "picture")} were taken.` : undefined,
      more(canvas, note) {
        const step = DEFAULT_SIZE.image.height + 24;
        const { x, y } = freeSpot(canvas.nodes.values(), { ...note, height: step * saved.length });
        return saved.flatMap(([title, { hash }], index): Draft[] => [
          {
            type: "node.created",
            data: { id: id(title), kind: "image", x, y: y + index * step, title, outputs: [hash] },
          },
          connect(newId(), id(title), note.id, "reference"),
        ]);
      },
    };
  },
});
