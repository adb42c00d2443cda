import type { Element } from "hast";
import { toHtml } from "hast-util-to-html";
import { h } from "hastscript";
import { STORAGE_SCRIPT } from "../../../../projections/render/site/script.ts";
import type { PublishedView } from "../../../../schema/publication-api.ts";

/** The HTML that the server itself writes for a link. Every value goes through `h`, so it stays text. */

const head = (title: string, ...more: Element[]): Element =>
  h("head", [
    h("meta", { charSet: "utf-8" }),
    h("meta", { name: "viewport", content: "width=device-width, initial-scale=1, interactive-widget=resizes-content" }),
    h("title", title),
    h("link", { rel: "icon", href: "data:," }),
    ...more,
  ]);

const page = (...children: Element[]): string => `<!doctype html>${toHtml(h("html", { lang: "en" }, children))}`;

function descriptionOf({ kind, parts, comments }: PublishedView): string {
  const what = kind === "deck" ? (parts.length === 1 ? "A slide" : `A deck of ${parts.length} slides`) : `A ${kind}`;
  return comments ? `${what}, for your review` : what;
}

/** What chat apps read, in the Open Graph protocol. */
const previewTags = (view: PublishedView, url: string): Element[] => [
  ...Object.entries({
    type: "website",
    url,
    title: view.title,
    description: descriptionOf(view),
    image: `${url}preview.jpg?version=${view.version}`,
  }).map(([name, content]) => h("meta", { property: `og:${name}`, content })),
  h("meta", { name: "twitter:card", content: "summary_large_image" }),
];

/** The page around the work. Its script and style are built from `client/web/features/published/`. */
export const viewerPage = (view: PublishedView, url: string, statics: string): string =>
  page(
    head(
      view.title,
      ...previewTags(view, url),
      h("link", { rel: "stylesheet", href: `${statics}viewer.css` }),
      h("script", { type: "module", src: `${statics}viewer.js` }),
    ),
    h("body", [
      h("div#root", { dataView: JSON.stringify(view) }),
      h(
        "noscript",
        h("h1", view.title),
        view.parts.map(({ file, title }) => h("p", h("a", { href: file }, title))),
      ),
    ]),
  );

/** Puts elements first in a page's head. Before an `<html>` or `<head>` tag, a parser merges them into those. */
function withFirst(html: string, elements: Element[]): string {
  const opening = /^\uFEFF?\s*(?:<!doctype[^>]*>\s*)?(?:<html(?:\s[^<>]*)?>\s*)?(?:<head(?:\s[^<>]*)?>)?/i;
  return html.replace(opening, (tags) => tags + toHtml(elements));
}

export const withPreviewTags = (html: string, view: PublishedView, url: string): string =>
  withFirst(html, previewTags(view, url));

/** A site's page, for the viewer's frame. The script opens outside links and keeps the pins of comments. */
export const withFrameScript = (html: string, statics: string): string =>
  withFirst(html, [h("script", { type: "module", src: `${statics}frame.js` })]);

/** Lets a site's scripts work in the sandbox, where a page has no storage and its own scripts are foreign, and so cannot `import()`. */
export const forSandbox = (html: string): string =>
  withFirst(html.replace(/<script(?= [^<>]*\bsrc=)/g, "<script crossorigin"), [h("script", STORAGE_SCRIPT)]);

/** The viewer's frames cannot leave the link, so a link on a slide opens a tab. */
export const withLinksInTabs = (html: string): string => withFirst(html, [h("base", { target: "_blank" })]);

const NOTICE_STYLE = `:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { display: grid; place-content: center; min-height: 90dvh; margin: 0 24px; text-align: center }
h1 { margin: 0; font-size: 22px; font-weight: 600 } p { margin: 8px 0 0; opacity: 0.75 }`;

/** Says why there is nothing to see, and nothing about the work or its project. */
export const noticePage = (title: string, advice: string): string =>
  page(head(title, h("style", NOTICE_STYLE)), h("body", h("main", h("h1", title), h("p", advice))));
