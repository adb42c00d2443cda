import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { filesIn, siteSource } from "../../../projections/render/site/site.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { adviceOn } from "../../platform/programs.ts";
import { WarmBrowser } from "../browser/browser.ts";
import { addressFrom, WebAddress } from "../documents/web.ts";
import { defineMaker } from "../makers/define.ts";
import type { MakePlan } from "../makers/maker.ts";
import { screenshots } from "./browser.ts";
import { partsOfSite } from "./formats.ts";

const Device = z.enum(["desktop", "phone"]);

type Job = { device: z.infer<typeof Device> } & (
  | { url: string }
  | { site: ReturnType<typeof siteSource>; page: string }
);

export const screenshotPage = defineMaker({
  name: "screenshot_page",
  description: "Take a picture of a whole page, from the canvas or from the web, at desktop or phone width.",
  family: "native",
  effects: ["outside"],
  kind: "image",
  lacks: ({ env }) => adviceOn(["Chromium"], env),
  slots: {
    page: { kinds: ["page"], about: "A page node" },
    link: { kinds: ["link"], about: "A link node, in place of url" },
  },
  settings: z.object({ url: WebAddress.optional(), device: Device.default("desktop") }),
  prepare({ url, device }, inputs, { canvas }): MakePlan<Job> {
    const page = inputs.one("page");
    const size = { width: device === "phone" ? 200 : 400, height: 520 };
    if (!page)
      return { title: `${addressFrom(inputs, url)} (${device})`, job: { url: addressFrom(inputs, url), device }, size };
    const reads = partsOfSite(canvas, page).filter((part) => part !== page);
    return {
      title: `${nameOf(page)} (${device})`,
      job: { site: siteSource(canvas, page), page: page.id, device },
      size,
      reads,
    };
  },
  async make(job, { files, settings, signal, saveAsset, service }) {
    const subject =
      "url" in job
        ? { url: job.url, allowed: settings.web.allow }
        : { ...job, paths: await pathsOf(files, filesIn(job.site)) };
    const [shot] = await screenshots(subject, [job.device], service(WarmBrowser), signal);
    const warnings = shot?.problems.map((detail) => ({ code: "check", detail }));
    return { asset: shot && (await saveAsset(shot.bytes, `${job.device}.png`)), warnings };
  },
});
