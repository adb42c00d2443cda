import { type Zippable, zipSync } from "fflate";
import type { SiteSource } from "../../../projections/render/site/site.ts";
import { Refused, tooLarge } from "../../../schema/refusal.ts";
import type { Warning } from "../../../schema/warning.ts";
import type { Paths } from "../../core/assets/paths.ts";
import { blobOf, bytesOf } from "./copies.ts";
import { siteFiles } from "./files.ts";
import { brokenLinks } from "./links.ts";

const MOST_MIB = 300;

export async function writeSite(site: SiteSource, paths: Paths): Promise<{ bytes: Uint8Array; warnings: Warning[] }> {
  const { files, warnings } = await siteFiles(site, paths);
  let size = 0;
  for (const file of files.values()) size += (await blobOf(file)).size / 1024 ** 2;
  if (size > MOST_MIB)
    throw new Refused(tooLarge(`A site's zip holds at most ${MOST_MIB} MiB, and this has ${Math.ceil(size)}.`));
  const entries: Zippable = {};
  for (const [path, file] of files)
    entries[path] = [await bytesOf(file), { level: /^text|svg|json/.test(file.type) ? 6 : 0 }];
  return { bytes: zipSync(entries, { mtime: "2000-01-01T12:00" }), warnings: [...warnings, ...brokenLinks(site)] };
}
