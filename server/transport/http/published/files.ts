import type { Publication } from "../../../../schema/publication.ts";
import type { PublishedView } from "../../../../schema/publication-api.ts";
import { ORIGIN } from "../../../creative/deck/designed/slide-page.ts";
import type { Edition } from "../../../creative/publishing/editions.ts";
import type { Download, PublishedContents } from "../../../creative/publishing/work.ts";
import { attachmentHeader } from "../../requests/body.ts";
import { sendFile } from "../../requests/send-file.ts";
import { forSandbox, viewerPage, withFrameScript, withLinksInTabs, withPreviewTags } from "./pages.ts";
import { authoredPolicy, viewerPolicy } from "./policy.ts";

export interface LinkRequest {
  request: Request;
  /** The link, and the folder of the viewer's own files. */
  url: string;
  statics: string;
  /** Below the link. */
  path: string;
  guest?: string;
}

const fileOf = ({ extension }: Download): string => `download.${extension}`;

const viewOf = (publication: Publication, edition: Edition, contents: PublishedContents): PublishedView => ({
  title: publication.title,
  kind: edition.work.kind,
  version: publication.version,
  parts: contents.parts.map(({ file, title }) => ({ file, title })),
  downloads: publication.downloads ? contents.downloads.map((each) => ({ file: fileOf(each), title: each.title })) : [],
  comments: publication.comments,
});

const htmlReply = (html: string, policy: string): Response =>
  new Response(html, { headers: { "content-type": "text/html; charset=utf-8", "content-security-policy": policy } });

/** Answers with a file of the published version, or with nothing if it has none at this path. */
export async function servePublished(
  publication: Publication,
  edition: Edition,
  { request, url, statics, path: asked, guest }: LinkRequest,
): Promise<Response | undefined> {
  const contents = await edition.contents();
  const view = viewOf(publication, edition, contents);
  if (asked === "view.json") return Response.json(view);
  // A site with nothing to offer beside it needs no viewer around it.
  const isBare = view.kind === "site" && !view.comments && view.downloads.length === 0;
  if (asked === "" && !isBare)
    return htmlReply(viewerPage({ ...view, guest }, url, statics), viewerPolicy(url, statics));

  const path = asked || "index.html";
  const download = publication.downloads ? contents.downloads.find((each) => fileOf(each) === path) : undefined;
  const make = download?.make ?? contents.files.get(path);
  const file = path === "preview.jpg" ? await edition.preview(view.title) : make && (await edition.file(path, make));
  if (!file) return undefined;

  if ("bytes" in file && file.type.startsWith("text/html")) {
    const html = Buffer.from(file.bytes).toString();
    const page =
      view.kind === "deck"
        ? withLinksInTabs(html.replaceAll(`${ORIGIN}/`, url))
        : withPreviewTags(isBare ? forSandbox(html) : withFrameScript(forSandbox(html), statics), view, url);
    return htmlReply(page, authoredPolicy(url, statics));
  }
  const headers = new Headers({ "content-type": file.type, etag: `"${file.tag}"` });
  if (request.headers.get("if-none-match")?.includes(file.tag)) return new Response(null, { status: 304, headers });
  if (download) headers.set("content-disposition", attachmentHeader(`${view.title}.${download.extension}`));
  if ("bytes" in file) return new Response(Buffer.from(file.bytes), { headers });
  headers.set("accept-ranges", "bytes");
  return sendFile(request, await file.open(), headers);
}
