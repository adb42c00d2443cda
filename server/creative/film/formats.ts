import { openAsBlob } from "node:fs";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import { isCut } from "../../../projections/render/film/cut.ts";
import { conflict, invalid, Refused } from "../../../schema/refusal.ts";
import { defineFormat } from "../../agents/plugins/plugin.ts";

export const mp4 = defineFormat({
  name: "mp4",
  title: "MP4",
  extension: "mp4",
  type: "video/mp4",
  kinds: ["video"],
  isWhole: (_canvas, node) => isCut(node),
  gather(canvas, node) {
    const asset = assetOf(canvas, node);
    if (!asset)
      throw new Refused(
        conflict(`"${nameOf(node)}" has no film yet: it is ${node.status}. ${node.error ?? ""}`.trim()),
      );
    if (asset.type !== "video/mp4")
      throw new Refused(invalid(`"${nameOf(node)}" is ${asset.type}. The tool cut_film makes an MP4 of it.`));
    return { source: asset.hash };
  },
  write: async (hash, { files }) => openAsBlob(await files.pathOf(hash)),
});
