import sharp from "sharp";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { type SiteSource, siteSource } from "../../../projections/render/site/site.ts";
import type { Node } from "../../../schema/node.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { WarmBrowser } from "../browser/browser.ts";
import { DEVICES, siteOrigin } from "../site/browser.ts";
import { buildSite } from "../site/build.ts";
import { blobOf } from "../site/copies.ts";
import { siteZip } from "../site/formats.ts";
import siteJobs from "../site/jobs.ts";
import { screensOf } from "../site/screens.ts";
import jobs from "./jobs.ts";
import { exported, type MakeFile, type PublishedContents, type PublishingContext, type Work } from "./work.ts";

async function build(written: SiteSource, context: PublishingContext): Promise<PublishedContents> {
  const { signal } = context;
  const site = await runInWorker(jobs, "siteWithoutComments", [written], signal);
  const built = await buildSite(site, context);
  const files = new Map<string, MakeFile>();
  for (const [path, file] of built.files)
    files.set(path, async () =>
      "bytes" in file ? file : { type: file.type, asset: file.hash, open: () => blobOf(file) },
    );
  const broken = await runInWorker(siteJobs, "brokenLinks", [site], signal);

  async function cover(): Promise<Uint8Array | undefined> {
    const browser = context.service(WarmBrowser);
    if (!browser.isInstalled) return undefined;
    const [top] = await browser.run({ viewport: DEVICES.desktop, seconds: 90, signal }, (tabs) =>
      screensOf(tabs, siteOrigin(built, "index.html"), "desktop", {}, 1),
    );
    return top && sharp(top.bytes).resize(1200, 630, { position: "top" }).toBuffer();
  }
  return {
    parts: site.pages.map(({ file, title, id }) => ({ file, title: title || file, node: id })),
    files,
    cover,
    downloads: [exported(siteZip, site, context)],
    warnings: [...built.warnings, ...broken],
  };
}

export function siteWork(canvas: Canvas, node: Node): Work {
  const source = siteSource(canvas, node);
  return { kind: "site", source, build: (context) => build(source, context) };
}
