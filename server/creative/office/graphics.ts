import { at, attribute, childrenOf, descendants, numberAt } from "./elements.ts";

/** The content of the charts and SmartArt diagrams that Word and PowerPoint both embed. */

const MOST_POINTS = 10_000;

/** The text of each paragraph within an element, joined by spaces. */
export const wordsIn = (element: Element | undefined): string =>
  descendants(element, "p")
    .map((paragraph) =>
      descendants(paragraph, "t")
        .map(({ textContent }) => textContent)
        .join(""),
    )
    .join(" ")
    .trim();

/** The values that a chart has stored of its workbook's cells. */
function cachedValues(reference: Element | undefined): string[] {
  const format = descendants(reference, "formatCode")[0]?.textContent?.replace(/"[^"]*"|\[[^\]]*\]|General/g, "") ?? "";
  const isNumeric = descendants(reference, "formatCode").length > 0;
  const shown = (text: string): string => {
    if (!isNumeric || !text.trim() || !Number.isFinite(Number(text))) return text;
    if (/[dy]/i.test(format)) return new Date((Number(text) - 25_569) * 86_400_000).toISOString().slice(0, 10);
    return format.includes("%")
      ? `${Number((Number(text) * 100).toPrecision(15))}%`
      : `${Number(Number(text).toPrecision(15))}`;
  };
  const values: string[] = [];
  for (const point of descendants(reference, "pt")) {
    const index = numberAt(point, "idx");
    if (index >= MOST_POINTS) throw new Error(`a chart has more than ${MOST_POINTS} points`);
    // Categories of several levels have a point in each.
    values[index] = `${shown(at(point, "v")?.textContent ?? "")} ${values[index] ?? ""}`.trim();
  }
  return Array.from(values, (value) => value ?? "");
}

export interface ChartContent {
  title: string;
  /** Such as `barChart`. A combined chart has several. */
  plots: Element[];
  /** Headings, and then a row for each category. */
  rows: string[][];
}

export function chartContent(space: Element): ChartContent {
  const plots = childrenOf(at(space, "chart/plotArea")).filter(({ localName }) => localName.endsWith("Chart"));
  const series = plots
    .flatMap((plot) => childrenOf(plot, "ser"))
    .map((each, index) => ({
      name: descendants(at(each, "tx"), "v")[0]?.textContent ?? `Series ${index + 1}`,
      names: cachedValues(at(each, "cat") ?? at(each, "xVal")),
      values: cachedValues(at(each, "val") ?? at(each, "yVal")),
      hasOwnX: Boolean(at(each, "xVal")),
    }));
  const names = series[0]?.names ?? [];
  const length = Math.max(0, ...series.map(({ values }) => values.length));
  const body = series.some((each) => each.hasOwnX && each.names.join() !== names.join())
    ? series.flatMap((own) =>
        own.values.map((value, row) => [own.names[row] ?? "", ...series.map((each) => (each === own ? value : ""))]),
      )
    : Array.from({ length }, (_, row) => [
        names[row] ?? `${row + 1}`,
        ...series.map(({ values }) => values[row] ?? ""),
      ]);
  return { title: wordsIn(at(space, "chart/title")), plots, rows: [["", ...series.map(({ name }) => name)], ...body] };
}

/** The text of a SmartArt diagram's nodes, each followed by those under it. */
export function diagramOutline(model: Element): { text: string; depth: number }[] {
  const unread = new Map(childrenOf(at(model, "ptLst"), "pt").map((point) => [attribute(point, "modelId"), point]));
  const links = childrenOf(at(model, "cxnLst"), "cxn")
    .filter((link) => (attribute(link, "type") ?? "parOf") === "parOf")
    .sort((a, b) => numberAt(a, "srcOrd") - numberAt(b, "srcOrd"));
  const from = (id: string | undefined, depth: number): { text: string; depth: number }[] => {
    const text = wordsIn(unread.get(id));
    if (!unread.delete(id)) return [];
    const under = links.filter((link) => attribute(link, "srcId") === id);
    return [
      ...(text ? [{ text, depth }] : []),
      ...under.flatMap((link) => from(attribute(link, "destId"), text ? depth + 1 : depth)),
    ];
  };
  const root = [...unread.values()].find((point) => attribute(point, "type") === "doc");
  return [attribute(root, "modelId"), ...unread.keys()].flatMap((id) => from(id, 0));
}
