import { type Drawing, label, type Panel, type Paragraph, type TextLayout } from "../design/shapes.ts";
import type { Theme } from "../design/theme.ts";
import { shrink, typeset } from "../design/typeset.ts";
import { bodyFrame } from "./masters.ts";

/** Lays out a slide of prose or a list so that it uses the slide, however little there is. */

/** Text never shrinks below this size, in points. */
export const SMALLEST = 16;
/** Any larger, and it would compete with the title. */
const LARGEST = 26;
const ROW_GAP = 12;
const TALLEST_ROW = 112;

/** Widens the gaps between the outermost paragraphs, by at most `most` each, until the text is this tall. */
export function spaced(text: TextLayout, height: number, most: number): TextLayout {
  // A heading stays closer to what follows it.
  const shares = text.paragraphs.map(({ depth = 0 }, index): number =>
    index === 0 || depth > 1 ? 0 : text.paragraphs[index - 1]?.isHeading ? 0.75 : 1,
  );
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const extra = Math.max(0, Math.min(most, (height - text.height) / (sum(shares) || 1)));
  const added = shares.map((share) => Math.floor(share * extra));
  const paragraphs = text.paragraphs.map((each, index) => ({ ...each, before: each.before + (added[index] ?? 0) }));
  return { ...text, paragraphs, height: text.height + sum(added) };
}

/** A short list of one-line items gets a row for each. The text stays one placeholder, spaced to sit on the rows. */
function drawRows(paragraphs: Paragraph[], theme: Theme): Drawing | undefined {
  const { box, look } = bodyFrame(theme);
  const count = paragraphs.length;
  if (theme.brand?.template || count < 2 || count > 6) return undefined;
  if (!paragraphs.every(({ marker, depth, runs }) => marker && depth === 1 && !runs.some(({ formula }) => formula)))
    return undefined;
  const isRuled = theme.direction === "editorial" || theme.direction === "noir";
  const inset = isRuled ? 4 : 28;
  const isFlat = (text: TextLayout): boolean => text.paragraphs.every(({ lines }) => lines.length === 1);
  const text = shrink([LARGEST, 22], (size) => typeset(paragraphs, box.width - 2 * inset, size, look), isFlat);
  if (!isFlat(text)) return undefined;

  const pitch = Math.min(TALLEST_ROW, Math.floor(box.height / count));
  const top = box.y + (box.height - pitch * count) / 3;
  const leading = text.paragraphs[0]?.leading ?? 0;
  const rows = paragraphs.flatMap((_, index): Panel[] => {
    const row = { kind: "panel", ...box, y: top + index * pitch } as const;
    if (isRuled) return index > 0 ? [{ ...row, height: 0.75, fill: "muted", opacity: 0.45 }] : [];
    const outline = theme.direction === "signal" ? "rectangle" : "rounded";
    return [{ ...row, y: row.y + ROW_GAP / 2, height: pitch - ROW_GAP, fill: "surface", outline }];
  });
  const height = pitch * (count - 1) + leading;
  const y = top + (pitch - leading) / 2;
  const place = { x: box.x + inset, y, width: box.width - 2 * inset, height: box.y + box.height - y };
  const body = label(place, spaced(text, height, pitch));
  return { shapes: [...rows, { ...body, placeholder: "body" }], load: text.height / box.height };
}

export function drawBullets(paragraphs: Paragraph[], theme: Theme): Drawing {
  const rows = drawRows(paragraphs, theme);
  if (rows) return rows;
  const { box, look, size: largest } = bodyFrame(theme);
  // Large type needs some air around it. Ordinary type may fill the frame.
  const set = shrink(
    [Math.max(24, Math.min(LARGEST, Math.round(largest))), SMALLEST],
    (size) => ({ size, text: typeset(paragraphs, box.width, size, look) }),
    ({ size, text }) => text.height <= box.height * (size > 24 ? 0.85 : 1),
  );
  const text = spaced(set.text, box.height * 0.88, set.size);
  const anchor = theme.brand?.template ? look.anchor : text.height < box.height * 0.7 ? "middle" : "top";
  return {
    shapes: paragraphs.length > 0 ? [{ ...label(box, { ...text, anchor }), placeholder: "body" }] : [],
    load: set.text.height / box.height,
  };
}
