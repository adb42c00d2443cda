import { connect } from "../../../projections/editing/commands.ts";
import { freeSpot } from "../../../projections/values/geometry.ts";
import type { Asset } from "../../../schema/asset.ts";
import type { Draft } from "../../../schema/events.ts";
import { DEFAULT_SIZE } from "../../../schema/node.ts";
import type { DocumentText } from "../../agents/plugins/extensions.ts";
import type { MakeContext, Product } from "../makers/maker.ts";

/** Stores a document's pictures. `more` puts them on the canvas under its note, and `ids` names their nodes to the caller. */
export async function keepPictures(
  pictures: NonNullable<DocumentText["pictures"]>,
  { saveAsset, id, newId }: MakeContext,
): Promise<{ more: Product["more"]; ids?: { pictures: Record<string, string> } }> {
  const saved: [string, Asset][] = [];
  for (const { name, bytes } of pictures) saved.push([name, await saveAsset(bytes, name)]);
  return {
    ids: saved[0] && { pictures: Object.fromEntries(saved.map(([name]) => [name, id(name)])) },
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
}
