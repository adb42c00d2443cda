import type { Node } from "../../../schema/node.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { SectionLayout } from "../../../schema/theme.ts";
import { type BrandedStyle, brandedStyle, brandFiles } from "../../canvas/brand.ts";
import type { Canvas } from "../../canvas/canvas.ts";
import { edgesOf, nodesOf, versions } from "../../canvas/graph.ts";
import { chosenFor, membersOf, type NamedPicture, partsHeld, picturesFor } from "../../canvas/parts.ts";

/** A site is a home page and the pages that continue it. A page is its own text, then the sections that it groups. */

export interface SectionSource {
  title: string;
  text: string;
  layout?: SectionLayout;
  pictures: NamedPicture[];
}

export interface PageSource extends SectionSource {
  id: string;
  file: string;
  sections: SectionSource[];
}

export interface SiteSource {
  title: string;
  style: BrandedStyle;
  pages: PageSource[];
}

/** A page or a section is Markdown, unless it begins with a tag. Either may open with a comment. */
export const isHtml = (text: string): boolean =>
  /^\s*<(?:!|[a-z][\w-]*[\s>/])/i.test(text.replace(/<!--[\s\S]*?(?:-->|$)/g, ""));

export const slugOf = (title: string): string =>
  (
    title
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).join("-");

/** Returns the name, or the name with the first number that makes it new, and remembers it. */
export function claim(taken: Set<string>, name: string): string {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}-${number}`;
  taken.add(free);
  return free;
}

export function homeOf(canvas: Canvas, page: Node): Node {
  const visited = new Set([page]);
  for (const { id } of visited) {
    const edges = versions(canvas, id).flatMap((version) =>
      edgesOf(canvas, version.id).filter(({ to, relation }) => to === version.id && relation === "continuation"),
    );
    const earlier = nodesOf(
      canvas,
      edges.map(({ from }) => from),
    ).find(({ kind }) => kind === "page");
    if (earlier) visited.add(chosenFor(canvas, earlier));
  }
  return [...visited].at(-1) ?? page;
}

export function pagesOf(canvas: Canvas, home: Node): Node[] {
  const pages = new Set([home]);
  for (const { id } of pages) {
    const next = partsHeld(canvas, id, ({ from, relation }, whole) => from === whole && relation === "continuation");
    for (const { node } of next) if (node.kind === "page") pages.add(node);
  }
  return [...pages];
}

const sectionOf = (canvas: Canvas, { id, title, text, params }: Node): SectionSource => ({
  title,
  text,
  layout: SectionLayout.safeParse(params?.layout).data,
  pictures: picturesFor(canvas, id),
});

/** The whole site that a page belongs to. */
export function siteSource(canvas: Canvas, page: Node): SiteSource {
  if (page.kind !== "page")
    throw new Refused(invalid(`"${page.title || page.id}" is a ${page.kind} node, and not a page.`));
  const home = homeOf(canvas, page);
  const taken = new Set<string>();
  const pages = pagesOf(canvas, home).map((node): PageSource => {
    // File names keep to ASCII, which every zip tool and host spells the same.
    const ascii = slugOf(
      node.title
        .normalize("NFKD")
        .replace(/\p{M}/gu, "")
        .replace(/[^ -~]/g, " "),
    ).slice(0, 60);
    const sections = membersOf(canvas, node.id).filter((part) => part.node.kind === "text");
    const file = `${claim(taken, node === home ? "index" : ascii || "page")}.html`;
    return {
      ...sectionOf(canvas, node),
      id: node.id,
      file,
      sections: sections.map((part) => sectionOf(canvas, part.node)),
    };
  });
  return { title: home.title || "Untitled", style: brandedStyle(canvas, home), pages };
}

/** The pictures and the uploaded fonts that the site shows. */
export function filesIn({ pages, style: { brand } }: SiteSource): { hash: string }[] {
  const shown = pages.flatMap((page) => [page, ...page.sections]).flatMap(({ pictures }) => pictures);
  const all = [...brandFiles({ ...brand, template: undefined }).map((hash) => ({ hash })), ...shown];
  return [...new Map(all.map((picture) => [picture.hash, picture])).values()];
}
