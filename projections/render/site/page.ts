import type { Element, ElementContent } from "hast";
import { toHtml } from "hast-util-to-html";
import { h } from "hastscript";
import { toString as textOf } from "mdast-util-to-string";
import { brandPictures } from "../../canvas/brand.ts";
import { type NamedPicture, pictureNamed } from "../../canvas/parts.ts";
import type { SlideFont } from "../design/font-faces.ts";
import type { Block } from "../design/markdown.ts";
import { themeOf } from "../design/theme.ts";
import { htmlOf, imageOf, type PageContext } from "./blocks.ts";
import { PREVIEW_SCRIPT, SCRIPT } from "./script.ts";
import { type Section, type SectionImage, sectionsOf } from "./sections.ts";
import { claim, isHtml, type PageSource, type SiteSource, slugOf } from "./site.ts";
import { stylesheetOf } from "./stylesheet.ts";

export const SHARED_FILES = { style: "style.css", script: "site.js" };

/** A title with more characters is set smaller. */
const WORDY = 44;

export interface PageTarget {
  addressOf: PageContext["addressOf"];
  /** A preview has no other files, so it carries the style and the script itself. */
  inline?: boolean;
  /** Those of the style that a preview carries. */
  fonts?: SlideFont[];
}

/** Hand-written HTML is kept as it is, except for the addresses of the pictures that it names. */
function withPictures(html: string, pictures: NamedPicture[], { addressOf }: PageTarget): string {
  return html.replace(
    /(?<=\b(?:src|href|poster)=")[^"]+|(?<=\b(?:src|href|poster)=')[^']+|(?<=url\(["']?)[^"')]+/g,
    (url) => {
      const picture = pictureNamed(pictures, url);
      return picture ? addressOf(picture, "large") : url;
    },
  );
}

function galleryOf(shots: SectionImage[], context: PageContext): Element | undefined {
  const figures = shots.map(({ picture, alt, caption }) => {
    const size = shots.length < 3 ? "large" : "small";
    const link = h("a", { href: context.addressOf(picture, "large") }, imageOf(picture, alt, size, context));
    return h(
      "figure.reveal",
      { style: `--aspect:${(picture.width / picture.height).toFixed(3)}` },
      link,
      caption ? h("figcaption", caption) : undefined,
    );
  });
  return shots.length > 0 ? h("div.photos", figures) : undefined;
}

function contentOf(section: Exclude<Section, { layout: "html" }>, context: PageContext): (Element | undefined)[] {
  const { layout, blocks, shots, pictures } = section;
  const html = (some: Block[]): ElementContent[] => htmlOf(some, pictures, context);
  const [first, ...others] = shots;
  if ((layout === "hero" || layout === "split") && first) {
    const picture = h("div.picture.reveal", imageOf(first.picture, first.alt, "large", context, layout === "hero"));
    return [h("div.pair", h("div.words.reveal", html(blocks)), picture), galleryOf(others, context)];
  }
  const starts =
    layout === "cards"
      ? blocks.flatMap((block, index) => (block.type === "heading" && block.depth === 3 ? index : []))
      : [];
  const cards = starts.map((start, index) => h("article.reveal", html(blocks.slice(start, starts[index + 1]))));
  const words = blocks.slice(0, starts[0]);
  return [
    words.length > 0 ? h("div.words.reveal", html(words)) : undefined,
    cards.length > 0 ? h("div.deck", cards) : undefined,
    galleryOf(shots, context),
  ];
}

function languageOf(text: string): string {
  if (/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text)) return "ja";
  return (text.match(/\p{Script=Han}/gu)?.length ?? 0) * 4 > text.length ? "zh" : "en";
}

export function renderPage(site: SiteSource, page: PageSource, delivery: PageTarget): string {
  const theme = themeOf(site.style);
  const context = { theme, pages: site.pages, addressOf: delivery.addressOf };
  const shared = delivery.inline
    ? [h("style", stylesheetOf(theme, delivery.fonts)), h("script", SCRIPT + PREVIEW_SCRIPT)]
    : [h("link", { rel: "stylesheet", href: SHARED_FILES.style }), h("script", { src: SHARED_FILES.script })];
  const sections = sectionsOf(page);
  const branded = brandPictures({ logo: theme.brand?.logo });
  const logo = branded.map((picture) => h("img", { src: delivery.addressOf(picture, "small"), alt: "" }));
  if (isHtml(page.text) && page.sections.length === 0) {
    const html = withPictures(page.text, [...page.pictures, ...branded], delivery);
    return delivery.inline ? html.replace(/<link[^>]*href=["']style\.css["'][^>]*>/, () => toHtml(shared)) : html;
  }

  const taken = new Set<string>();
  const named = sections.map((section) => ({
    section,
    id: claim(taken, slugOf(section.title) || (section.layout === "gallery" ? "photos" : "section")),
  }));
  const main = named.map(({ section, id }) =>
    h(
      "section",
      { id, className: [section.layout, ...(section.title.length > WORDY ? ["wordy"] : [])] },
      section.layout === "html"
        ? { type: "raw", value: withPictures(section.html, [...section.pictures, ...branded], delivery) }
        : contentOf(section, context),
    ),
  );
  // A site of one page is navigated by its sections.
  const links =
    site.pages.length > 1
      ? site.pages
          .slice(1)
          .map(({ file, title }) =>
            h("a", { href: file, ariaCurrent: file === page.file ? "page" : undefined }, title || file),
          )
      : named
          .slice(1)
          .filter(({ section }) => section.title && section.title.length < 32)
          .slice(0, 6)
          .map(({ section, id }) => h("a", { href: `#${id}` }, section.title));
  const prose = sections.flatMap((section) => (section.layout === "html" ? [] : section.blocks));
  const lead = [...textOf(prose.find(({ type }) => type === "paragraph"))].slice(0, 160).join("");
  const head = h("head", [
    h("meta", { charSet: "utf-8" }),
    h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    h("title", page.file === "index.html" || !page.title ? site.title : `${page.title} · ${site.title}`),
    lead ? h("meta", { name: "description", content: lead }) : undefined,
    ...shared,
  ]);
  const body = h("body", { className: theme.direction }, [
    h("header", h("a.name", { href: "index.html" }, logo, site.title), links.length > 0 ? h("nav", links) : undefined),
    h("main", main),
    h("footer", h("span", theme.brand?.footer ?? site.title), h("a", { href: "#", ariaLabel: "Back to the top" }, "↑")),
  ]);
  const document = h(
    null,
    { type: "doctype" },
    h("html", { lang: languageOf(site.title + textOf(prose)) }, head, body),
  );
  return toHtml(document, { allowDangerousHtml: true });
}
