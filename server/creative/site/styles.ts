import * as z from "zod";
import { styleHolder, styleIn } from "../../../projections/canvas/parts.ts";
import { connect } from "../../../projections/editing/commands.ts";
import { DIRECTIONS, themeOf } from "../../../projections/render/design/theme.ts";
import { homeOf } from "../../../projections/render/site/site.ts";
import { counted } from "../../../projections/values/excerpt.ts";
import type { Draft } from "../../../schema/events.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { type Direction, Style } from "../../../schema/theme.ts";
import { Id, Label } from "../../../schema/values.ts";
import { defineTool } from "../../agents/plugins/tool.ts";
import { placeFor } from "../../agents/tools/canvas/place.ts";

const CARD = { width: 300, height: 190 };
const PITCH = CARD.height + 48;

/** The present look, then three that differ from it and from each other. */
function contrasting(present: Style): { name: string; style: Style }[] {
  const own = themeOf(present).direction;
  const others = (["editorial", "noir", "signal", "paper"] as const satisfies Direction[]).filter(
    (direction) => direction !== own,
  );
  return [
    { name: DIRECTIONS[own].mood, style: present },
    ...others.slice(0, 3).map((direction) => ({ name: DIRECTIONS[direction].mood, style: { direction } })),
  ];
}

export const proposeStyles = defineTool({
  name: "propose_styles",
  description:
    "Offer style directions for a site or a deck as candidate nodes. Whichever is selected restyles all of it.",
  family: "native",
  effects: ["writes"],
  input: z.strictObject({
    work: Id.meta({ description: "A page or a deck", "x-kinds": ["page", "deck"] }),
    styles: z
      .array(z.strictObject({ name: Label, style: Style }))
      .min(2)
      .max(6)
      .optional()
      .describe("Without it, built-in directions"),
  }),
  run({ work, styles }, { canvas, node, run, id, newId }) {
    const asked = node(work);
    if (asked.kind !== "page" && asked.kind !== "deck")
      throw new Refused(invalid(`Node "${work}" is no page and no deck.`));
    const whole = asked.kind === "page" ? homeOf(canvas, asked) : asked;
    const holder = styleHolder(canvas, whole);
    const offered = (styles ?? contrasting(styleIn(holder))).map((each, index) => ({
      ...each,
      id: id(`style ${index}`),
    }));
    const root = holder === whole ? id("style 0") : holder.id;
    return {
      summary: `Proposed ${counted(offered.length, "style")}`,
      result: { styles: offered.map(({ id, name }) => ({ node: id, name })) },
      changes(now) {
        const { x, y } = placeFor(now, run, { width: CARD.width, height: PITCH * offered.length }, [whole]);
        return offered.flatMap(({ id, name, style: { brief = "", ...style } }, index): Draft[] => [
          {
            type: "node.created",
            data: { id, kind: "text", x, y: y + index * PITCH, ...CARD, title: name, text: brief, params: { style } },
          },
          id === root
            ? connect(newId(), id, whole.id, "reference", { role: "style" })
            : connect(newId(), root, id, "lineage"),
        ]);
      },
    };
  },
});
