import type { Canvas } from "../../../../projections/canvas/canvas.ts";
import { type ComposedDeck, withBrief } from "../../../../projections/render/deck/compose.ts";
import { conflictsOf, type DeckConflict, DeckSetting } from "../../../../projections/render/deck/conflicts.ts";
import { isSame } from "../../../../projections/values/equality.ts";
import type { Node } from "../../../../schema/node.ts";
import { Style } from "../../../../schema/theme.ts";
import { mergeCss } from "./text.ts";

/** The deck's style with the outline's new brief in place of its old one, unless a style was picked by hand since. */
function restyled(deck: Node, before = "", after = ""): { value: Style; isByHand: boolean } {
  const { brief = "", ...picked } = Style.safeParse(deck.params?.style).data ?? {};
  const isByHand = before ? !brief.includes(before) : Object.keys(picked).length > 0;
  const rest = brief.replace(before, "").replace(/^, |, $/g, "");
  return { isByHand, value: withBrief(isByHand ? {} : { ...picked, ...(rest && { brief: rest }) }, after) };
}

export type DeckSettings = Partial<Record<DeckSetting, unknown>>;

/**
 * Merges the title, style, CSS and footer. What the call itself gives counts as said by hand, and settles any conflict.
 * Of the style, the outline owns only its words in the brief.
 */
export function mergeSettings(
  canvas: Canvas,
  deck: Node,
  base: ComposedDeck | undefined,
  theirs: ComposedDeck,
  given: DeckSettings,
): { settings: DeckSettings; conflicts: DeckConflict[] } {
  const ours: DeckSettings = { ...deck.params, title: deck.title };
  const open = conflictsOf(canvas, deck);
  const settings: DeckSettings = {};
  const conflicts: DeckConflict[] = [];
  for (const id of DeckSetting.options) {
    const field = id === "style" ? "brief" : id;
    const [before, after] = [base?.[field], theirs[field]];
    const style = id === "style" ? restyled(deck, base?.brief, theirs.brief) : undefined;
    const value = style?.value ?? after;
    const isByHand = style?.isByHand ?? ours[id] !== before;
    const isCssOfBoth = id === "css" && isByHand && before && after && before !== after && ours.css;
    const merged = isCssOfBoth ? mergeCss(before, `${ours.css}`, after) : undefined;
    settings[id] = given[id] ?? merged ?? (before === after || isByHand ? ours[id] : value);
    if (given[id] !== undefined || merged !== undefined || isSame(settings[id], value)) continue;
    if (before === after) conflicts.push(...open.filter((conflict) => conflict.id === id));
    else if (after !== undefined) conflicts.push({ kind: "setting", id, value });
  }
  return { settings, conflicts };
}
