import { Schema } from "effect";
import * as z from "zod";
import { clip, counted } from "../../../projections/values/excerpt.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { HttpUrl, Label } from "../../../schema/values.ts";
import { ToolFailure } from "../../agents/plugins/tool.ts";
import type { AgentSettings } from "../../agents/settings/settings.ts";
import { fetchPublic } from "../../platform/safe-fetch.ts";
import { defineMaker } from "../makers/define.ts";
import type { Inputs } from "../makers/slots.ts";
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
  async make(address, { settings, registry, signal }) {
    const { url, status, type, bytes } = await fetchPublic(address, settings.web.allow, signal);
    if (status >= 400) throw new ToolFailure(`${url} answered with status ${status}.`);
    const { title, text } = await readWith(registry.readers, bytes, labelOfPage(type, url), signal);
    return { fields: { title, text, url: clip(url, 8_000) } };
  },
});

const Results = Schema.Struct({
  results: Schema.Array(
    Schema.Struct({ url: Schema.String, title: Schema.String, content: Schema.optional(Schema.NullOr(Schema.String)) }),
  ),
});

const endpointOf = ({ web, env }: AgentSettings): string | undefined => web.search ?? (env.SEARXNG_URL || undefined);

/** What a search engine says stays text, even where it looks like Markdown. */
const literal = (text: string): string =>
  clip(text, 400)
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>&~|]/g, "\\$&");

export const searchWeb = defineMaker({
  name: "search_web",
  description: "Search the web, and list what is found in a note.",
  family: "native",
  effects: ["outside"],
  kind: "text",
  lacks: (settings) =>
    endpointOf(settings)
      ? undefined
      : "Set SEARXNG_URL, or web.search in agents.yaml, to a SearXNG server that offers JSON.",
  slots: {},
  settings: z.object({ query: Label.min(1), count: z.int().min(1).max(20).default(8) }),
  prepare: (job) => ({ title: `Search: ${job.query}`, job, size: PAGE_OF_TEXT }),
  async make({ query, count }, { settings, signal }) {
    const endpoint = new URL(`${endpointOf(settings)?.replace(/\/(search\/?)?$/, "")}/search`);
    endpoint.search = new URLSearchParams({ q: query, format: "json" }).toString();
    const { status, bytes } = await fetchPublic(endpoint.href, [endpoint.host], signal);
    const reply = Schema.decodeUnknownOption(Schema.parseJson(Results))(new TextDecoder().decode(bytes));
    if (reply._tag === "None")
      throw new ToolFailure(
        `The search server answered with status ${status} and no results in JSON. SearXNG needs "json" under search.formats.`,
      );
    const found = reply.value.results.filter(({ url }) => WebAddress.safeParse(url).success).slice(0, count);
    const items = found.map(
      ({ url, title, content }) => `- [${literal(title)}](<${new URL(url).href}>) ${literal(content ?? "")}`,
    );
    return {
      fields: { text: items.join("\n") || "Nothing was found." },
      remark: `Found ${counted(found.length, "page")}.`,
    };
  },
});
