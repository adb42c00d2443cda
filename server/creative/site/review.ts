import { filesIn, siteSource } from "../../../projections/render/site/site.ts";
import type { NodeCheck, Previewer } from "../../agents/plugins/extensions.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { WarmBrowser } from "../browser/browser.ts";
import { screenshots } from "./browser.ts";
import jobs from "./jobs.ts";
export const linksResolve: NodeCheck = {
  name: "links-resolve",
  kinds: ["page"],
  run: (page, { canvas, signal }) => runInWorker(jobs, "brokenLinks", [siteSource(canvas, page)], signal),
};

export const pagePreviews: Previewer = {
  name: "page",
  kinds: ["page"],
  async run(page, { canvas, files, signal, service }) {
    const site = siteSource(canvas, page);
    const browser = service(WarmBrowser);
    if (!browser.isInstalled) return [];
    const subject = { site, page: page.id, paths: await pathsOf(files, filesIn(site)) };
    const shots = await screenshots(subject, ["desktop", "phone"], browser, signal);
    return shots.map(({ bytes, device, problems }) => ({
      bytes,
      caption: [`The page at ${device} width.`, ...problems].join(" "),
    }));
  },
};
