import type { Nodes } from "hast";
import rehypeParse from "rehype-parse";
import { unified } from "unified";
import { isHtml, type SectionSource, type SiteSource } from "../../../projections/render/site/site.ts";

/** Authors keep remarks in HTML comments, which a page does not show but its source would. */

const parser = unified().use(rehypeParse, { fragment: true });

function commentsIn(node: Nodes): Nodes[] {
  if (node.type === "comment") return [node];
  const children = node.type === "element" && node.content ? [node.content] : "children" in node ? node.children : [];
  return children.flatMap(commentsIn);
}

/** Cuts the comments out, and leaves every other character as it was written. */
function uncommented(html: string): string {
  const spans = commentsIn(parser.parse(html)).map(({ position }) => [position?.start.offset, position?.end.offset]);
  return spans
    .sort(([a = 0], [b = 0]) => b - a)
    .reduce((rest, [start = 0, end = 0]) => rest.slice(0, start) + rest.slice(end), html);
}

export const withoutComments = (documents: string[]): string[] => documents.map(uncommented);

/** Markdown loses its comments when it is rendered. */
export function siteWithoutComments(site: SiteSource): SiteSource {
  const cleaned = <Part extends SectionSource>(part: Part): Part =>
    isHtml(part.text) ? { ...part, text: uncommented(part.text) } : part;
  const files = site.files.map((file) =>
    /\.(?:html|svg)$/.test(file.path) ? { ...file, text: uncommented(file.text) } : file,
  );
  return {
    ...site,
    files,
    pages: site.pages.map((page) => ({ ...cleaned(page), sections: page.sections.map(cleaned) })),
  };
}
