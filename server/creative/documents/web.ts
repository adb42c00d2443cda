import * as z from "zod";
import { clip } from "../../../projections/values/excerpt.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { HttpUrl } from "../../../schema/values.ts";
import { ToolFailure } from "../../agents/plugins/tool.ts";
import { fetchPublic } from "../../platform/safe-fetch.ts";
import { defineMaker } from "../makers/define.ts";
import type { Inputs } from "../makers/slots.ts";
import { keepPictures } from "./pictures.ts";
import { labelOfPage, readWith } from "./read.ts";
import { PAGE_OF_TEXT } from "./read-document.ts";

export const WebAddress = HttpUrl.max(8_000);

export function addressFrom(inputs: Inputs, url: string | undefined): string {
  const { data } = WebAddress.safeParse(inputs.one("link")?.url ?? url);
  if (!data) throw new Refused(invalid("Give a url, or a link node with an http:// or https:// address."));
  return data;
}

export const fetchPage = defineMaker({
  name: "fetch_page",
  description: "Fetch a web page or a document on the web into a Markdown note.",
  family: "native",
  effects: ["outside"],
  kind: "text",
  slots: { link: { kinds: ["link"], about: "A link node, in place of url" } },
  settings: z.object({ url: WebAddress.optional() }),
  prepare: ({ url }, inputs) => ({
    title: addressFrom(inputs, url),
    job: addressFrom(inputs, url),
    size: PAGE_OF_TEXT,
  }),
  async make(address, context) {
    const { settings, registry, signal } = context;
    const { url, status, type, bytes } = await fetchPublic(address, settings.web.allow, signal);
    if (status >= 400) throw new ToolFailure(`${url} answered with status ${status}.`);
    const {
      title,
      text,
      pictures = [],
      warnings,
    } = await readWith(registry.readers, bytes, labelOfPage(type, url), signal);
    const { more, ids } = await keepPictures(pictures, context);
    return { fields: { title, text, url: clip(url, 8_000) }, warnings, told: { result: ids }, more };
  },
});
