import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import { counted } from "../../../projections/values/excerpt.ts";
import { Refused } from "../../../schema/refusal.ts";
import { Id } from "../../../schema/values.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { within, withPicture } from "./pictures.ts";

export const checkPictures = defineTool({
  name: "check_pictures",
  description: "Decode uploaded pictures, and mark each that is damaged as failed, with the reason.",
  family: "recovery",
  effects: ["writes"],
  needs: ["node.updated"],
  input: z.strictObject({
    nodes: z
      .array(Id)
      .max(500)
      .meta({ "x-kinds": ["image"] }),
  }),
  async run({ nodes }, { canvas, files, node: find, signal }) {
    const damaged: { node: string; reason: string }[] = [];
    for (const node of nodes.map(find)) {
      signal.throwIfAborted();
      const asset = assetOf(canvas, node);
      try {
        if (asset)
          await withPicture(await files.pathOf(asset.hash), nameOf(node), (picture) =>
            picture.resize(within(64)).raw().toBuffer(),
          );
        else damaged.push({ node: node.id, reason: `"${nameOf(node)}" has no file.` });
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        damaged.push({ node: node.id, reason: error.detail });
      }
    }
    return {
      summary: `Checked ${counted(nodes.length, "picture")}: ${damaged.length} cannot be used`,
      result: { damaged },
      changes: (now) =>
        damaged.flatMap(({ node: id, reason }) => {
          const node = now.nodes.get(id);
          return node?.outputs?.length && !node.lockedBy
            ? [{ type: "node.updated", data: { id, status: "failed", error: reason } }]
            : [];
        }),
    };
  },
});
