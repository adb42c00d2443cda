import * as z from "zod";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nodeIn } from "../../../projections/canvas/graph.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { chosenFor } from "../../../projections/canvas/parts.ts";
import { fileOf, SITE_PATH } from "../../../projections/render/site/named-files.ts";
import { homeOf, siteSource } from "../../../projections/render/site/site.ts";
import { clip, counted } from "../../../projections/values/excerpt.ts";
import type { Node } from "../../../schema/node.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { Style } from "../../../schema/theme.ts";
import { Id, Label, Text } from "../../../schema/values.ts";
import { defineTool, type ToolContext } from "../../agents/plugins/tool.ts";
import { Replacement, replaced } from "../../agents/tools/canvas/change.ts";
import { draftSiteEdits, type EditedFile } from "./edit-drafts.ts";

const FileEdit = z.strictObject({
  path: z.string().regex(SITE_PATH, 'must be a path of ASCII letters, digits and "-_./", such as "about.html"'),
  text: Text.optional().describe("All of it"),
  replace: z.array(Replacement).optional().describe("Passages to change, each found exactly once"),
  node: Id.optional().describe("A file on the canvas to put at this path, in place of text"),
  remove: z.boolean().optional(),
});
type FileEdit = z.infer<typeof FileEdit>;

/** HTML that is included in pages. Any other HTML file is a page. */
const INCLUDED = /^(?:head|header|footer)\.html$|^parts\//;

function filesOf(canvas: Canvas, home: Node | undefined): Map<string, EditedFile> {
  const { pages = [], files = [] } = home ? siteSource(canvas, home) : {};
  const all = [...pages.map(({ id, file }) => ({ id, path: file })), ...files];
  return new Map(
    all.map(({ id, path }) => {
      const before = nodeIn(canvas, id);
      return [path, { path, node: id, isPage: before.kind === "page", text: before.text, before }];
    }),
  );
}

function edited(canvas: Canvas, home: Node | undefined, edits: FileEdit[], { id }: ToolContext): EditedFile[] {
  const files = filesOf(canvas, home);
  for (const [index, { path, text, replace = [], node, remove }] of edits.entries()) {
    const refuse = (problem: string): never => {
      throw new Refused(invalid(`files.${index}: ${problem}`));
    };
    const known = files.get(path);
    const isPage = path.endsWith(".html") && !INCLUDED.test(path);
    if (!known && text === undefined && !node)
      refuse(`the site has no "${path}". Give its text. It has: ${[...files.keys()].join(", ") || "no files"}.`);
    if (remove) files.delete(path);
    else if (node) {
      if (isPage || text !== undefined) refuse("node takes the place of text, and cannot be a page.");
      if (!fileOf(canvas, nodeIn(canvas, node))) refuse(`"${node}" holds no picture, film, sound or other file.`);
      if ([...files.values()].some((file) => file.node === node && file.path !== path))
        refuse(`"${node}" is at another path already.`);
      if (known?.node !== node) files.set(path, { path, node, isPage });
    } else {
      const isText = known?.text !== undefined && (!known.before || !fileOf(canvas, known.before));
      if (!isText && text === undefined) refuse(`"${path}" is a stored file, which has no passages to replace.`);
      const file = isText ? known : { path, node: id(`file ${path}`), isPage };
      const start = text ?? known?.text ?? "";
      files.set(path, {
        ...file,
        text: replace.reduce((now, one) => replaced(now, one, `files.${index}.replace`), start),
      });
    }
  }
  if (!files.has("index.html")) throw new Refused(invalid('files: a site needs its home page, "index.html".'));
  return [...files.values()];
}

function homeIn(canvas: Canvas, id: string | undefined): Node | undefined {
  const page = id === undefined ? undefined : chosenFor(canvas, nodeIn(canvas, id));
  if (page && page.kind !== "page") throw new Refused(invalid(`site: "${nameOf(page)}" is a ${page.kind} node.`));
  return page && homeOf(canvas, page);
}

export const editSite = defineTool({
  name: "edit_site",
  description:
    "Make a website, or change one in place, as files: write, patch or remove pages, CSS and scripts. style.css, site.js, head.html, header.html and footer.html apply to each page that has no doctype. Name the project's pictures, video and fonts by file name or node id. Returns each file's node. See the skill design-to-web.",
  family: "native",
  effects: ["writes"],
  needs: ["node.created", "node.updated", "edge.created"],
  input: z.strictObject({
    site: Id.optional().meta({ description: "Any of its pages. Leave out to make a new site", "x-kinds": ["page"] }),
    title: Label.optional(),
    style: Style.optional(),
    files: z.array(FileEdit).max(200).default([]).describe("The home page is index.html"),
  }),
  run({ site, files: edits, ...settings }, context) {
    const home = homeIn(context.canvas, site);
    const files = edited(context.canvas, home, edits, context);
    const nodes = Object.fromEntries(files.map(({ path, node }) => [path, node]));
    const name = settings.title ?? home?.title;
    const pages = counted(files.filter(({ isPage }) => isPage).length, "page");
    return {
      summary: `${home ? "Edited" : "Made"} ${name ? `"${clip(name, 120)}"` : "a site"}. It has ${pages}.`,
      result: { node: nodes["index.html"], files: nodes },
      changes(canvas) {
        const now = homeIn(canvas, site);
        const before = [...filesOf(canvas, now).values()];
        return draftSiteEdits(canvas, before, edited(canvas, now, edits, context), settings, context);
      },
    };
  },
});
