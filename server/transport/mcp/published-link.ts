import type { CallToolResult } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { ProjectSession } from "../../core/bridge/session.ts";
import { linkOf } from "../../creative/publishing/links.ts";
import { publishedUrl } from "../requests/addresses.ts";
import type { Services } from "../requests/endpoint.ts";
import { resultOf } from "./calls.ts";

const Published = z.looseObject({ result: z.looseObject({ publication: z.string() }) });

/** Adds the link to the result of `publish` on its way out, since the stored result must not hold it. */
export async function withPublishedLink(
  { store, addresses }: Services,
  session: ProjectSession,
  request: Request,
  told: CallToolResult,
): Promise<CallToolResult> {
  const { data } = Published.safeParse(told.structuredContent);
  const publication = data && session.canvas.publications.get(data.result.publication);
  if (!publication) return told;
  const urlOf = (secret: string): string => publishedUrl(addresses, request, secret);
  return resultOf({ ...data, result: { ...data.result, url: await linkOf({ store, urlOf }, session, publication) } });
}
