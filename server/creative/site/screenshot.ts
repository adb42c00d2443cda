import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { siteSource } from "../../../projections/render/site/site.ts";
import { adviceOn } from "../../platform/programs.ts";
import { WarmBrowser } from "../browser/browser.ts";
import { addressFrom, WebAddress } from "../documents/web.ts";
import { defineMaker } from "../makers/define.ts";
import type { MakePlan } from "../makers/maker.ts";
import { DEVICES, siteOrigin, webOrigin } from "./browser.ts";
import { buildSite, fileOfPage } from "./build.ts";
import { partsOfSite } from "./formats.ts";
import { wholePage } from "./screens.ts";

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
  async make(job, context) {
    const { settings, signal, saveAsset, service } = context;
    const origin =
      "url" in job
        ? await webOrigin(job.url, settings.web.allow)
        : siteOrigin(await buildSite(job.site, context), fileOfPage(job.site, job.page));
    const { bytes, problems } = await service(WarmBrowser).run(
      { viewport: DEVICES[job.device], seconds: 90, signal },
      (tabs) => wholePage(tabs, origin, job.device),
    );
    const warnings = problems.map((detail) => ({ code: "check", detail }));
    return { asset: await saveAsset(bytes, `${job.device}.png`), warnings };
  },
});
