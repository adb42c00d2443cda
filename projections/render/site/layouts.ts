import type { Element, ElementContent } from "hast";
import { h } from "hastscript";
import type { Block } from "../design/markdown.ts";
import { htmlOf, imageOf, type PageContext } from "./blocks.ts";
import { isVideo } from "./named-files.ts";
import type { Section, SectionImage } from "./sections.ts";
import type { PageSource, SiteSource } from "./site.ts";

/** The built-in layouts of Markdown sections, and the header and footer of a site that has none of its own. */

function galleryOf(shots: SectionImage[], context: PageContext): Element | undefined {
  const figures = shots.map(({ picture, alt, caption }) => {
    const image = imageOf(picture, alt, shots.length < 3 ? 1 : 0.4, context);
    const shown = isVideo(picture) ? image : h("a", { href: context.addresses.of(picture, "large") }, image);
    return h(
      "figure.reveal",
      { style: `--aspect:${(picture.width / picture.height || 16 / 9).toFixed(3)}` },
      shown,
      caption ? h("figcaption", caption) : undefined,
    );
  });
  return shots.length > 0 ? h("div.photos", figures) : undefined;
}

export function contentOf(
  section: Exclude<Section, { layout: "html" }>,
  context: PageContext,
): (Element | undefined)[] {
  const { layout, blocks, shots, pictures } = section;
  const html = (some: Block[]): ElementContent[] => htmlOf(some, pictures, context);
  const [first, ...others] = shots;
  if ((layout === "hero" || layout === "split") && first) {
    const picture = h("div.picture.reveal", imageOf(first.picture, first.alt, 1, context, layout === "hero"));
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

export function defaultHeader(
  { title, pages }: SiteSource,
  page: PageSource,
  sections: { id: string; title: string }[],
  hasLogo: boolean,
): Element {
  // A site of one page is navigated by its sections.
  const links =
    pages.length > 1
      ? pages
          .slice(1)
          .map(({ file, title }) =>
            h("a", { href: file, ariaCurrent: file === page.file ? "page" : undefined }, title || file),
          )
      : sections
          .slice(1)
          .filter(({ title }) => title && title.length < 32)
          .slice(0, 6)
          .map(({ id, title }) => h("a", { href: `#${id}` }, title));
  const logo = hasLogo ? h("img", { src: "logo", alt: "" }) : undefined;
  return h("header", h("a.name", { href: "index.html" }, logo, title), links.length > 0 ? h("nav", links) : undefined);
}

export const defaultFooter = (words: string): Element =>
  h("footer", h("span", words), h("a", { href: "#", ariaLabel: "Back to the top" }, "↑"));
