import type { Canvas } from "../../../projections/canvas/canvas.ts";
import type { Asset } from "../../../schema/asset.ts";
import { inMiB, LIMITS } from "../../../schema/limits.ts";
import { Refused, tooLarge } from "../../../schema/refusal.ts";
import type { ExportContext } from "../../agents/plugins/extensions.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import jobs from "./jobs.ts";
import { writeJsonCanvas } from "./write.ts";

/** Leaves a name that every file system takes, and that cannot lead out of its folder. */
const safeName = (name: string): string =>
  name
    .replace(/[\p{Cc}<>:"/\\|?*#^[\]]/gu, "_")
    .slice(-80)
    .toWellFormed()
    .replace(/^[. ]+|[. ]+$/g, "");

/** Other programs go by the extension, so a file without one gets its media type's. */
function fileName({ name = "", type }: Asset): string {
  const safe = safeName(name) || "file";
  const extension = type.match(/^(?:image|video|audio)\/(\w+)/)?.[1];
  return extension && !/\.[a-z\d]{2,5}$/i.test(safe) ? `${safe}.${extension}` : safe;
}

/** A name that is already taken, in any case, goes in a folder of its own. */
function pathsFor(assets: Asset[]): Map<string, string> {
  const taken = new Set<string>();
  return new Map(
    assets.map((asset) => {
      const name = fileName(asset);
      const folder = taken.has(name.toLowerCase()) ? `files/${asset.hash.slice(0, 16)}` : "files";
      taken.add(name.toLowerCase());
      return [asset.hash, `${folder}/${name}`];
    }),
  );
}

/** A zip that is too large to import again is refused. */
function assertImportable(bytes: number): void {
  if (bytes <= LIMITS.importZipBytes) return;
  const limit = `A JSON Canvas zip holds at most ${inMiB(LIMITS.importZipBytes)}, and this project's files are larger`;
  throw new Refused(tooLarge(`${limit}. Use "pentimento archive", which keeps the files and the history.`));
}

/** The `.canvas` file, and under `files/` every file that a node shows.  */
export async function writeJsonCanvasZip(canvas: Canvas, { files, signal }: ExportContext): Promise<Uint8Array> {
  const hashes = new Set([...canvas.nodes.values()].flatMap(({ outputs = [] }) => outputs));
  const assets = [...hashes].flatMap((hash) => canvas.assets.get(hash) ?? []);
  assertImportable(assets.reduce((sum, { size }) => sum + size, 0));
  const paths = pathsFor(assets);
  const name = `${safeName(canvas.project.name) || "Project"}.canvas`;
  const entries: [string, Uint8Array | string][] = [[name, await writeJsonCanvas(canvas, paths)]];
  for (const [hash, path] of paths) entries.push([path, await files.originalPathOf(hash)]);
  const zip = await runInWorker(jobs, "pack", [entries], signal);
  assertImportable(zip.length);
  return zip;
}
