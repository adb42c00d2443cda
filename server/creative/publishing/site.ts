import { getMimeType } from "hono/utils/mime";
import sharp from "sharp";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { filesIn, type SiteSource, siteSource } from "../../../projections/render/site/site.ts";
import type { Node } from "../../../schema/node.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { WarmBrowser } from "../browser/browser.ts";
import { screenshots } from "../site/browser.ts";
import { siteZip } from "../site/formats.ts";
import siteJobs from "../site/jobs.ts";
import jobs from "./jobs.ts";
import { exported, type MakeFile, type PublishedContents, type PublishingContext, type Work } from "./work.ts";

async function build(written: SiteSource, context: PublishingContext): Promise<PublishedContents> {
  const { signal } = context;
  const site = await runInWorker(jobs, "siteWithoutComments", [written], signal);
  const paths = await pathsOf(context.files, filesIn(site));
  const files = new Map<string, MakeFile>();
  for (const [path, bytes] of await runInWorker(siteJobs, "siteFiles", [site, paths], signal))
    files.set(path, async () => ({ type: getMimeType(path) ?? "application/octet-stream", bytes }));
  const problems = await runInWorker(siteJobs, "brokenLinks", [site], signal);

  async function cover(): Promise<Uint8Array | undefined> {
    const browser = context.service(WarmBrowser);
    const subject = { site, page: site.pages[0]?.id ?? "", paths };
    const [shot] = browser.isInstalled ? await screenshots(subject, ["desktop"], browser, signal) : [];
    return shot && sharp(shot.bytes).resize(1200, 630, { position: "top" }).toBuffer();
  }
  return {
    parts: site.pages.map(({ file, title, id }) => ({ file, title: title || file, node: id })),
    files,
    cover,
    downloads: [exported(siteZip, site, context)],
    warnings: problems.map(({ node, problem }) => ({ code: "missing-file", detail: problem, node })),
  };
}

export function siteWork(canvas: Canvas, node: Node): Work {
  const source = siteSource(canvas, node);
  return { kind: "site", source, build: (context) => build(source, context) };
}
