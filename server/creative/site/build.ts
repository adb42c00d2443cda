import { filesIn, type SiteSource } from "../../../projections/render/site/site.ts";
import type { StoredFiles } from "../../agents/plugins/extensions.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import type { BuiltSite } from "./files.ts";
import jobs from "./jobs.ts";

/** All the files of a site, or only those that one of its pages needs. */
export const buildSite = async (
  site: SiteSource,
  { files, signal }: { files: StoredFiles; signal: AbortSignal },
  only?: string,
): Promise<BuiltSite> => runInWorker(jobs, "siteFiles", [site, await pathsOf(files, filesIn(site)), only], signal);

export const fileOfPage = ({ pages }: SiteSource, page: string): string =>
  pages.find(({ id }) => id === page)?.file ?? "index.html";
