import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { edgesOf, nodesOf } from "../../../projections/canvas/graph.ts";
import { partsHeld } from "../../../projections/canvas/parts.ts";
import { connect } from "../../../projections/editing/commands.ts";
import { deleteEdge } from "../../../projections/editing/drafts.ts";
import { linkFiles } from "../../../projections/render/site/named-files.ts";
import { sharedParts } from "../../../projections/render/site/site.ts";
import type { Draft } from "../../../schema/events.ts";
import type { Node } from "../../../schema/node.ts";
import type { Style } from "../../../schema/theme.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";
import { placeFor } from "../../agents/tools/canvas/place.ts";

/** One file of a site. A stored file that is being added has no `text`, and a new node no `before`. */
export interface EditedFile {
  path: string;
  node: string;
  isPage: boolean;
  text?: string;
  before?: Node;
}

const PAGE = { width: 720, height: 560 };
const FILE = { width: 336, height: 192 };
const GAP = 48;

/** "our-work.html" is "Our work". */
function titleOf(path: string): string {
  const words = path
    .replace(/(?:\/index)?\.html$/, "")
    .replace(/.*\//, "")
    .replace(/[-_]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Pages in a row, and the other files in a row below them. */
function creations(
  canvas: Canvas,
  added: EditedFile[],
  near: Node[],
  { run }: ToolContext,
): Map<string, Pick<Node, "x" | "y" | "width" | "height">> {
  const [pages, others] = [added.filter(({ isPage }) => isPage), added.filter(({ isPage }) => !isPage)];
  const below = pages.length > 0 ? PAGE.height + GAP : 0;
  const width = Math.max(pages.length * (PAGE.width + GAP), others.length * (FILE.width + GAP));
  const { x, y } = placeFor(canvas, run, { width, height: below + (others.length > 0 ? FILE.height : 0) }, near);
  return new Map([
    ...pages.map(({ node }, index) => [node, { x: x + index * (PAGE.width + GAP), y, ...PAGE }] as const),
    ...others.map(({ node }, index) => [node, { x: x + index * (FILE.width + GAP), y: y + below, ...FILE }] as const),
  ]);
}

export function draftSiteEdits(
  canvas: Canvas,
  former: EditedFile[],
  files: EditedFile[],
  { title, style }: { title?: string; style?: Style },
  context: ToolContext,
): Draft[] {
  const { newId } = context;
  const { node: home = "", before: oldHome } = files.find(({ path }) => path === "index.html") ?? {};
  const added = files.filter(({ before, text }) => !before && text !== undefined);
  const boxes = creations(canvas, added, nodesOf(canvas, [home]), context);
  const nodes = files.flatMap(({ path, node: id, isPage, text, before }): Draft[] => {
    const box = boxes.get(id);
    const own =
      id === home
        ? { ...(title !== undefined && { title }), ...(style && { params: { ...before?.params, style } }) }
        : {};
    const name = id === home ? canvas.project.name : isPage ? titleOf(path) : path;
    const kind = isPage ? "page" : "text";
    if (box)
      return [{ type: "node.created", data: { id, kind, ...box, title: name, text, params: { file: path }, ...own } }];
    const changed = { ...(before && text !== before.text && { text }), ...own };
    return Object.keys(changed).length > 0 ? [{ type: "node.updated", data: { id, ...changed } }] : [];
  });

  const isIn = (all: EditedFile[], id: string): boolean => all.some(({ node }) => node === id);
  const following = (page: string) =>
    partsHeld(canvas, page, ({ from, relation }, whole) => from === whole && relation === "continuation");
  const holding = [...sharedParts(canvas, home), ...former.flatMap(({ node }) => following(node))];
  const removed = holding.filter(({ node }) => isIn(former, node.id) && !isIn(files, node.id));
  // A page that continued a removed one now continues the home page.
  const orphans = removed.flatMap(({ node }) => following(node.id)).filter(({ node }) => isIn(files, node.id));
  const joining = files.filter(
    ({ node }) => node !== home && (!isIn(former, node) || orphans.some((part) => part.node.id === node)),
  );
  // A new version of a home page may hold its pages and files through the edges of the old one.
  const holder = { pages: following(home)[0]?.edge.from ?? home, files: sharedParts(canvas, home)[0]?.edge.to ?? home };
  const first = Math.max(-1, ...(oldHome ? edgesOf(canvas, holder.pages) : []).map(({ order }) => order ?? 0)) + 1;
  return [
    ...nodes,
    ...[...removed, ...orphans].map(({ edge }) => deleteEdge(edge.id)),
    ...joining.map(
      ({ node, path, isPage }, index): Draft =>
        isPage
          ? connect(newId(), holder.pages, node, "continuation", { order: first + index })
          : {
              type: "edge.created",
              data: { id: newId(), from: node, to: holder.files, relation: "reference", role: "file", label: path },
            },
    ),
    ...files.flatMap(({ node: id, text, before }) =>
      text === undefined || text === before?.text ? [] : linkFiles(canvas, { id, text }, newId),
    ),
  ];
}
