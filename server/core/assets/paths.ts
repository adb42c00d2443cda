import type { AssetFiles } from "./files.ts";

/** The local path of each asset's file, by its hash. */
export type Paths = Record<string, string>;

export const pathsOf = async (files: Pick<AssetFiles, "pathOf">, assets: { hash: string }[]): Promise<Paths> =>
  Object.fromEntries(await Promise.all(assets.map(async ({ hash }) => [hash, await files.pathOf(hash)])));
