import type { Paths } from "../../creative/images/pictures.ts";
import type { AssetFiles } from "./files.ts";

export const pathsOf = async (files: AssetFiles, assets: { hash: string }[]): Promise<Paths> =>
  Object.fromEntries(await Promise.all(assets.map(async ({ hash }) => [hash, await files.pathOf(hash)])));
