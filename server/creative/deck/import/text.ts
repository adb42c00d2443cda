import type { ElementContent, Element as Html } from "hast";
import { h } from "hastscript";
import { FontFamily } from "../../../../schema/brand.ts";
import { at, attribute, childrenOf, descendants, isOn, numberAt, referenceOf } from "../../office/elements.ts";
import { texOf } from "../../office/equation.ts";
import { colorIn, schemeColor } from "../template/colors.ts";
import { firstAt, firstValue, masterType, typeOfPlaceholder } from "../template/placeholders.ts";
import { themeElement } from "../template/presentation.ts";
import { css, cssColor, type Declarations, type ImportScene, literal, px } from "./scene.ts";

/** DrawingML's text as HTML. A paragraph inherits its look by level from the layout, the master and the presentation. */

const EMU_PER_HUNDREDTH_POINT = 127;
const SINGLE_SPACING = 1.2;
const ALIGNMENTS: Record<string, string> = { ctr: "center", r: "right", just: "justify" };
const COUNTERS: Record<string, string> = {
  alphaLc: "lower-alpha",
  alphaUc: "upper-alpha",
  romanLc: "lower-roman",
  romanUc: "upper-roman",
};

interface TextSource {
  body: Element;
  /** The shape, and those that it inherits from. A table's cell has none. */
  shapes: Element[];
  /** For text that sets no colour. */
  color?: string;
}

function lookOf(runs: (Element | undefined)[], { body, color }: TextSource, { layout }: ImportScene): Declarations {
  const shrunk = numberAt(at(body, "bodyPr/normAutofit"), "fontScale", 100_000) / 100_000;
  const face = attribute(firstAt(runs, "latin"), "typeface") ?? "+mn-lt";
  const themed = themeElement(layout, `fontScheme/${face.startsWith("+mj") ? "majorFont" : "minorFont"}/latin`);
  const family = FontFamily.safeParse(face.startsWith("+") ? attribute(themed, "typeface") : face).data;
  const fill = runs.map((run) => at(run, "solidFill") ?? at(run, "gradFill/gsLst/gs")).find(Boolean);
  return {
    "font-family": family && `'${family}', var(--font-body)`,
    "font-size": px(Number(firstValue(runs, "sz") ?? 1_800) * EMU_PER_HUNDREDTH_POINT * layout.scale * shrunk),
    "font-weight": isOn(firstValue(runs, "b")) ? "bold" : "normal",
    "font-style": isOn(firstValue(runs, "i")) ? "italic" : "normal",
    "text-transform": firstValue(runs, "cap") === "all" ? "uppercase" : "none",
    color: cssColor(colorIn(fill, layout)) ?? color ?? cssColor(schemeColor("tx1", layout)),
  };
}

const USUAL: Declarations = { "font-weight": "normal", "font-style": "normal", "text-transform": "none" };
const changes = (look: Declarations, from: Declarations): Declarations =>
  Object.fromEntries(Object.entries(look).filter(([name, value]) => value !== from[name]));

function runHtml(run: Element, look: Declarations, scene: ImportScene): ElementContent[] {
  if (run.localName === "br") return [h("br")];
  if (run.localName === "m") {
    const fence = at(run, "oMathPara") ? "$$" : "$";
    return descendants(run, "oMath").map((math) => h("span.formula", fence + texOf(math) + fence));
  }
  const [properties, words] = [at(run, "rPr"), at(run, "t")?.textContent];
  if (attribute(run, "type") === "slidenum") return [h("span", { dataSlideNumber: "", style: css(look) })];
  if (!words) return [];
  const rise = numberAt(properties, "baseline");
  const { "font-weight": weight, "font-style": slant, ...others } = look;
  const style = css({
    ...others,
    "font-weight": weight === "normal" && weight,
    "font-style": slant === "normal" && slant,
  });
  const link = scene.layout.file
    .relationships(scene.slide)
    .find(({ id }) => id === referenceOf(at(properties, "hlinkClick")));
  const tags = {
    sup: rise > 0,
    sub: rise < 0,
    strong: weight === "bold",
    em: slant === "italic",
    u: (attribute(properties, "u") ?? "none") !== "none",
    s: (attribute(properties, "strike") ?? "noStrike") !== "noStrike",
  };
  let html: ElementContent = { type: "text", value: literal(words) };
  for (const [tag, holds] of Object.entries(tags)) if (holds) html = h(tag, [html]);
  if (link && /^(?:https?|mailto):/i.test(link.target)) html = h("a", { href: link.target }, html);
  return [style ? h("span", { style }, html) : html];
}

interface Paragraph {
  depth: number;
  list?: { tag: "ul" | "ol"; start: number; marker: string };
  /** From the edge of the box, in pixels. */
  indent: number;
  style: Declarations;
  content: ElementContent[];
}

function listOf(bullet: Element | undefined, hang: number): Paragraph["list"] {
  if (!bullet || bullet.localName === "buNone") return undefined;
  const marker = COUNTERS[attribute(bullet, "type")?.slice(0, 7) ?? ""] ?? "decimal";
  if (bullet.localName === "buAutoNum") return { tag: "ol", start: numberAt(bullet, "startAt", 1), marker };
  // Other characters stand for the pictures of a symbol font.
  const sign = attribute(bullet, "char")?.match(/^[-–—»›▪■●○◦►✓★]$/)?.[0] ?? "•";
  return { tag: "ul", start: 1, marker: `'${sign}${hang > 24 ? "\u2002" : " "}'` };
}

function paragraphOf(paragraph: Element, isFirst: boolean, source: TextSource, scene: ImportScene): Paragraph {
  const { file, master, scale } = scene.layout;
  const depth = numberAt(at(paragraph, "pPr"), "lvl");
  const type = source.shapes.map(typeOfPlaceholder).findLast(Boolean);
  const masterStyle = { title: "titleStyle", body: "bodyStyle" }[type ? masterType(type) : ""];
  const general = masterStyle
    ? at(file.root(master), `txStyles/${masterStyle}`)
    : at(file.root(file.main), "defaultTextStyle");
  const lists = [at(source.body, "lstStyle"), ...source.shapes.map((shape) => at(shape, "txBody/lstStyle")), general];
  const levels = lists.map((list) => at(list, `lvl${depth + 1}pPr`));
  const settings = [at(paragraph, "pPr"), ...levels];
  const look = (run?: Element): Declarations => {
    const runs = [run, ...levels.map((level) => at(level, "defRPr"))];
    // A shape's or a table's style sets the colour before the presentation does.
    const { color } = lookOf(source.color ? runs.slice(0, -1) : runs, source, scene);
    return { ...lookOf(runs, source, scene), color };
  };
  const runs = childrenOf(paragraph).flatMap((run) =>
    run.localName === "AlternateContent" ? childrenOf(at(run, "Choice")) : run,
  );
  const own = look(at(paragraph, "r/rPr") ?? at(paragraph, "fld/rPr") ?? at(paragraph, "endParaRPr"));
  const base =
    childrenOf(paragraph, "r").length > 1
      ? { ...own, "font-weight": look()["font-weight"], "font-style": look()["font-style"] }
      : own;
  const content = runs.flatMap((run) => runHtml(run, changes(look(at(run, "rPr")), base), scene));
  const spacing = (name: string, less = 0): string | undefined => {
    const [given] = childrenOf(firstAt(settings, name));
    const value = numberAt(given, "val");
    if (given?.localName === "spcPts") return px(value * EMU_PER_HUNDREDTH_POINT * scale);
    return given && `${Number((((value - less) / 100_000) * SINGLE_SPACING).toFixed(2))}em`;
  };
  const bullet = settings
    .flatMap((each) => childrenOf(each))
    .find(({ localName }) => /^bu(?:None|Char|AutoNum|Blip)$/.test(localName));
  const hang = -Number(firstValue(settings, "indent") ?? 0) * scale;
  const list = content.length > 0 ? listOf(bullet, hang) : undefined;
  const style = {
    ...changes(base, USUAL),
    direction: isOn(firstValue(settings, "rtl")) && "rtl",
    "text-align": ALIGNMENTS[firstValue(settings, "algn") ?? ""],
    "text-indent": !list && hang !== 0 && px(-hang),
    "line-height": spacing("lnSpc", numberAt(at(source.body, "bodyPr/normAutofit"), "lnSpcReduction")),
    "margin-top": !isFirst && spacing("spcBef"),
    "margin-bottom": spacing("spcAft"),
  };
  return { depth, list, indent: Number(firstValue(settings, "marL") ?? 0) * scale, style, content };
}

/** The paragraphs of a text body, with the items of lists nested by their level. */
export function paragraphsHtml(source: TextSource, scene: ImportScene, tag = "p"): Html[] {
  const paragraphs = childrenOf(source.body, "p").map((each, index) => paragraphOf(each, index === 0, source, scene));
  const blocks: Html[] = [];
  let open: { html: Html; first: Paragraph; item: Html; style: Declarations }[] = [];
  for (const paragraph of paragraphs.slice(0, paragraphs.findLastIndex(({ content }) => content.length > 0) + 1)) {
    const { depth, list, indent, style, content } = paragraph;
    if (!list) {
      const margin = { "margin-left": indent > 0 && px(indent) };
      blocks.push(h(tag, { style: css({ ...style, ...margin }) }, content.length > 0 ? content : h("br")));
      open = [];
      continue;
    }
    const outer = open.filter(({ first }) => first.depth < depth);
    const [parent, own] = [outer.at(-1), open[outer.length]];
    // An item inherits from the item that holds it, so what that one changed is changed back.
    const reset = Object.fromEntries(Object.entries(USUAL).filter(([name]) => parent?.style[name]));
    const item = h("li", { style: css({ ...reset, ...style }) }, content);
    const inset = Math.max(parent ? 0 : 24, indent - (parent?.first.indent ?? 0));
    const listStyle = css({ "list-style": list.marker, "padding-left": px(inset) });
    const goesOn = own?.first.list?.marker === list.marker && own.first.list.start === list.start;
    const html = goesOn
      ? own.html
      : h(list.tag, { start: list.start === 1 ? undefined : list.start, style: listStyle });
    if (!goesOn) (parent?.item.children ?? blocks).push(html);
    html.children.push(item);
    open = [...outer, { html, first: paragraph, item, style }];
  }
  return blocks;
}

/** The insets and anchoring of the box around a shape's text. */
export function textBoxStyle(bodies: (Element | undefined)[], scale: number): Declarations {
  const insets = Object.entries({ tIns: 45_720, rIns: 91_440, bIns: 45_720, lIns: 91_440 });
  return {
    padding: insets.map(([name, usual]) => px(Number(firstValue(bodies, name) ?? usual) * scale)).join(" "),
    "align-content": { ctr: "center", b: "end" }[firstValue(bodies, "anchor") ?? ""],
    "white-space": firstValue(bodies, "wrap") === "none" && "nowrap",
    "writing-mode": (firstValue(bodies, "vert") ?? "horz") !== "horz" && "vertical-rl",
  };
}
