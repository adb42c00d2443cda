import { at, attribute, childrenOf } from "../office/elements.ts";

/** Word stores no numbers with its lists and headings, only the rules for counting them (ECMA-376, part 1, 17.9). */

const valueAt = (parent: Element | undefined, path: string): string | undefined => attribute(at(parent, path), "w:val");

const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

function roman(count: number): string {
  const [letters, value] = Object.entries(ROMAN).find(([, value]) => value <= count) ?? [];
  return value ? letters + roman(count - value) : "";
}

/** A format that is not known here gets digits. */
function spelled(count: number, format = "decimal"): string {
  if (format === "none") return "";
  if (count < 1 || count > 4_000) return `${count}`;
  if (format.startsWith("upper")) return spelled(count, format.replace("upper", "lower")).toUpperCase();
  if (format === "lowerRoman") return roman(count);
  if (format === "lowerLetter") return String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  if (format === "ordinal")
    return count + ({ one: "st", two: "nd", few: "rd" }[ORDINALS.select(count) as string] ?? "th");
  return `${count}`.padStart(format === "decimalZero" ? 2 : 1, "0");
}

const indexed = (parent: Element | undefined, name: string, key: string): Map<string | undefined, Element> =>
  new Map(childrenOf(parent, name).map((element) => [attribute(element, key), element]));

/** Returns a function that gives each paragraph its label, such as "2.1" or "(b)". Call it in the document's order. */
export function paragraphLabels(numbering?: Element, styleSheet?: Element): (paragraph: Element) => string {
  const styles = indexed(styleSheet, "style", "w:styleId");
  const lists = indexed(numbering, "num", "w:numId");
  const definitions = indexed(numbering, "abstractNum", "w:abstractNumId");
  /** Lists of one definition count on from each other, unless one restarts. */
  const counters = new Map<Element, number[]>();
  const restarted = new Set<Element>();

  function definitionOf(list: Element | undefined): Element | undefined {
    const own = definitions.get(valueAt(list, "abstractNumId"));
    const linked = lists.get(valueAt(styles.get(valueAt(own, "numStyleLink")), "pPr/numPr/numId"));
    return definitions.get(valueAt(linked, "abstractNumId")) ?? own;
  }

  return (paragraph) => {
    const lineage = new Set([paragraph]);
    for (const each of lineage) {
      const style = styles.get(valueAt(each, each === paragraph ? "pPr/pStyle" : "basedOn"));
      if (style) lineage.add(style);
    }
    const inherited = (path: string): string | undefined =>
      [...lineage].map((each) => valueAt(each, path)).find(Boolean);
    const list = lists.get(inherited("pPr/numPr/numId"));
    const definition = definitionOf(list);
    if (!list || !definition || at(paragraph, "pPr/rPr/del")) return "";
    const [levels, overrides] = [indexed(definition, "lvl", "w:ilvl"), indexed(list, "lvlOverride", "w:ilvl")];
    const levelAt = (depth: number): Element | undefined =>
      at(overrides.get(`${depth}`), "lvl") ?? levels.get(`${depth}`);
    const startAt = (depth: number): number =>
      Number(valueAt(overrides.get(`${depth}`), "startOverride") ?? valueAt(levelAt(depth), "start") ?? 1);
    const depth = Math.min(8, Math.max(0, Number(inherited("pPr/numPr/ilvl")) || 0));
    const [level, override] = [levelAt(depth), overrides.get(`${depth}`)];

    const before = counters.get(definition) ?? [];
    const restarts = override && at(override, "startOverride") && !restarted.has(override);
    if (override) restarted.add(override);
    const last = restarts ? undefined : before[depth];
    const counts = Array.from({ length: depth }, (_, outer) => before[outer] ?? startAt(outer));
    counts.push(last === undefined ? startAt(depth) : last + 1);
    counters.set(definition, counts);

    const pattern = valueAt(level, "lvlText") ?? "";
    if (valueAt(level, "numFmt") === "bullet") return /^[☐☑☒]$/.test(pattern) ? pattern : "";
    return pattern.replace(/%(\d)/g, (_, number) =>
      spelled(counts[number - 1] ?? 1, at(level, "isLgl") ? "decimal" : valueAt(levelAt(number - 1), "numFmt")),
    );
  };
}
