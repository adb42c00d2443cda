import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { applyBrand, brandFields } from "../../../projections/editing/branding.ts";
import { connect } from "../../../projections/editing/commands.ts";
import { readOutline } from "../../../projections/render/deck/outline.ts";
import type { Point } from "../../../projections/values/geometry.ts";
import type { Brand } from "../../../schema/brand.ts";
import type { DataOf, Draft } from "../../../schema/events.ts";
import { PACKAGE_ROOT } from "../../platform/package.ts";

/** Read from the source, since `dist` has only code. */
const OUTLINE = join(PACKAGE_ROOT, "server/demo/sample/lecture.md");

const BRAND: Brand = {
  background: "#fbf8f2",
  ink: "#1c2433",
  accents: ["#0b6e75", "#b4451f", "#5b4bb0"],
  headings: { family: "Lora" },
  body: { family: "DM Sans" },
  footer: "Machine learning · Decision trees",
};

const DECK_CARD = { width: 380, height: 320 };
const BRAND_CARD = { width: 260, height: 320 };
const SLIDE_CARD = { width: 208, height: 117 };
const PER_ROW = 3;
const GAP = 36;

const created = (data: DataOf<"node.created">): Draft => ({ type: "node.created", data });

/** A deck of designed slides with its brand, below and to the right of the given point. */
export async function lectureDrafts(canvas: Canvas, { x, y }: Point): Promise<Draft[]> {
  const { title, css, slides } = readOutline(await readFile(OUTLINE, "utf8"), "", []);
  const [across, down] = [SLIDE_CARD.width + GAP, SLIDE_CARD.height + GAP];
  const slidesTop = y + DECK_CARD.height + 2 * GAP;
  return [
    created({ id: "lecture", kind: "deck", x, y, ...DECK_CARD, title: `${title} (made by a model)`, params: { css } }),
    created({
      id: "lecture-brand",
      kind: "text",
      x: x + DECK_CARD.width + 2 * GAP,
      y,
      ...BRAND_CARD,
      title: "Lecture notes",
      text: "Plain. State the claim, then show it.",
      ...brandFields(BRAND),
    }),
    ...applyBrand(canvas, "lecture-brand", "lecture", randomUUID()),
    ...slides.map((slide, index) =>
      created({
        id: `lecture-${index + 1}`,
        kind: "slide",
        x: x + (index % PER_ROW) * across,
        y: slidesTop + Math.floor(index / PER_ROW) * down,
        ...SLIDE_CARD,
        title: slide.title,
        text: slide.html,
      }),
    ),
    ...slides.map((_, order) => connect(randomUUID(), "lecture", `lecture-${order + 1}`, "grouping", { order })),
  ];
}
