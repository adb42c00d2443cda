import type { Asset } from "../../../schema/asset.ts";
import type { ProjectSession } from "../bridge/session.ts";
import type { Bytes } from "./disk-blob-store.ts";
import type { AssetFiles } from "./files.ts";

/** Stores a file and adds it to the project. The same bytes sent again give the first handle and append nothing. */
export function upload(files: AssetFiles, session: ProjectSession, body: Bytes, name?: string): Promise<Asset> {
  session.assertAllowed("asset.added");
  return files.put(body, async (stored) => {
    const asset = { ...stored, ...(name && { name }) };
    await session.commit(({ assets }) => ({
      events: assets.has(asset.hash) ? [] : [{ type: "asset.added", data: asset }],
    }));
    return session.canvas.assets.get(asset.hash) ?? asset;
  });
}
