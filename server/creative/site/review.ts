import { picturesIn, siteSource } from "../../../projections/render/site/site.ts";
import type { NodeCheck, Previewer } from "../../agents/plugins/extensions.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { findProgram } from "../../platform/programs.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import jobs from "./jobs.ts";
export const linksResolve: NodeCheck = {
  name: "links-resolve",
  kinds: ["page"],
  run: (page, { canvas, signal }) => runInWorker(jobs, "brokenLinks", [siteSource(canvas, page)], signal),
};

export const pagePreviews: Previewer = {
  name: "page",
  kinds: ["page"],
  async run(page, { canvas, files, settings, signal }) {
    const site = siteSource(canvas, page);
    const browser = findProgram("Chromium", settings.env);
    if (!browser) return [];
    const subject = { site, page: page.id, paths: await pathsOf(files, picturesIn(site.pages)) };
    const shots = await runInWorker(jobs, "screenshots", [subject, ["desktop", "phone"], browser], signal, 180);
    return shots.map(({ bytes, device, problems }) => ({
      bytes,
      caption: [`The page at ${device} width.`, ...problems].join(" "),
    }));
  },
};
