import * as z from "zod";
import { nodesOf } from "../../../projections/canvas/graph.ts";
import { membersOf } from "../../../projections/canvas/parts.ts";
import { connect } from "../../../projections/editing/commands.ts";
import { linkFiles } from "../../../projections/render/site/named-files.ts";
import { counted } from "../../../projections/values/excerpt.ts";
import type { Draft } from "../../../schema/events.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { SectionLayout, Style } from "../../../schema/theme.ts";
import { Id, Label, Text } from "../../../schema/values.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { placeFor } from "../../agents/tools/canvas/place.ts";

const PAGE_CARD = { width: 720, height: 560 };
const SECTION_CARD = { width: 300, height: 150 };
const GAP = 48;

const Section = z.strictObject({
  title: Label.default(""),
  text: Text.default("").describe("Markdown, or HTML if it begins with a tag"),
  layout: SectionLayout.optional().describe("Without it, the content decides"),
  pictures: z.array(Id).max(500).default([]).describe("Image or video nodes to show"),
});

export const buildPage = defineTool({
  name: "build_page",
  description:
    "Build a web page from sections, each a node of its own, or add sections to one, in built-in layouts. For a design of your own, use edit_site. See the skill design-to-web.",
  family: "native",
  effects: ["writes"],
  input: z.strictObject({
    title: Label.optional().describe("For a new page. The home page's title names the site"),
    page: Id.optional().describe("An existing page to add the sections to"),
    home: Id.optional().describe("The home page of the site that a new page joins, whose style it shares"),
    source: Id.optional().meta({ description: "The note that it is written from", "x-kinds": ["text"] }),
    style: Style.optional(),
    sections: z.array(Section).min(1).max(600),
  }),
  run({ title, page: existing, home, source, style, sections }, { node, run, id, newId }) {
    if (!existing && !title) throw new Refused(invalid("Give a title for a new page, or the page to add to."));
    const misfit = [
      ...[existing, home].map((each) => [each, "page"]),
      [source, "text"],
      ...sections.flatMap(({ pictures }) =>
        pictures.map((each) => [each, node(each).kind === "video" ? "video" : "image"]),
      ),
    ].find(([each, kind]) => each && node(each).kind !== kind);
    if (misfit) throw new Refused(invalid(`Node "${misfit[0]}" is no ${misfit[1]} node.`));
    const page = existing ?? id("page");
    const ids = sections.map((_, index) => id(`section ${index}`));
    return {
      summary: `Built ${counted(sections.length, "section")} of "${title ?? node(page).title}"`,
      result: { page, sections: ids },
      changes(canvas) {
        const pitch = SECTION_CARD.height + GAP;
        const block = {
          width: SECTION_CARD.width + (existing ? 0 : GAP + PAGE_CARD.width),
          height: Math.max(existing ? 0 : PAGE_CARD.height, pitch * sections.length),
        };
        const { x, y } = placeFor(
          canvas,
          run,
          block,
          nodesOf(canvas, existing ? [existing] : sections.flatMap(({ pictures }) => pictures)),
        );
        const first = Math.max(-1, ...membersOf(canvas, page).map(({ edge }) => edge.order ?? 0)) + 1;
        const card: Draft = {
          type: "node.created",
          data: {
            id: page,
            kind: "page",
            x: x + SECTION_CARD.width + GAP,
            y,
            ...PAGE_CARD,
            title,
            ...(style && { params: { style } }),
          },
        };
        const members = sections.flatMap(({ layout, pictures, ...words }, index): Draft[] => {
          const section = ids[index] ?? "";
          return [
            {
              type: "node.created",
              data: {
                id: section,
                kind: "text",
                x,
                y: y + index * pitch,
                ...SECTION_CARD,
                ...words,
                ...(layout && { params: { layout } }),
              },
            },
            connect(newId(), page, section, "grouping", { order: first + index }),
            ...pictures.map((picture, order) =>
              connect(newId(), picture, section, "reference", { role: "picture", order }),
            ),
            ...linkFiles(canvas, { id: section, text: words.text }, newId).filter(
              (draft) => draft.type === "edge.created" && !pictures.includes(draft.data.from),
            ),
          ];
        });
        return [
          ...(existing ? [] : [card]),
          ...(home && !existing ? [connect(newId(), home, page, "continuation")] : []),
          ...(source ? [connect(newId(), source, page, "reference", { role: "source" })] : []),
          ...members,
        ];
      },
    };
  },
});
