import "@mathjax/mathjax-newcm-font/js/svg/dynamic/calligraphic.js";
import "@mathjax/mathjax-newcm-font/js/svg/dynamic/double-struck.js";
import "@mathjax/mathjax-newcm-font/js/svg/dynamic/fraktur.js";
import "@mathjax/src/js/input/tex/ams/AmsConfiguration.js";
import "@mathjax/src/js/input/tex/base/BaseConfiguration.js";
import "@mathjax/src/js/input/tex/boldsymbol/BoldsymbolConfiguration.js";
import "@mathjax/src/js/input/tex/color/ColorConfiguration.js";
import { MathJaxNewcmFont } from "@mathjax/mathjax-newcm-font/js/svg.js";
import { LiteElement } from "@mathjax/src/js/adaptors/lite/Element.js";
import { liteAdaptor } from "@mathjax/src/js/adaptors/liteAdaptor.js";
import { STATE } from "@mathjax/src/js/core/MathItem.js";
import type { MmlNode } from "@mathjax/src/js/core/MmlTree/MmlNode.js";
import { HTMLDocument } from "@mathjax/src/js/handlers/html/HTMLDocument.js";
import { TeX } from "@mathjax/src/js/input/tex.js";
import { SVG } from "@mathjax/src/js/output/svg.js";
import type { Element } from "hast";
import { s } from "hastscript";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { Formula } from "./shapes.ts";

/** Typesets TeX as SVG outlines. It needs no browser and no font, so every viewer and export gets the same drawing. */

/** Lengths are in ems of the surrounding text. */
export interface TypesetFormula {
  /** Its fill is `currentColor`. */
  svg: Element;
  width: number;
  ascent: number;
  descent: number;
}

/** The maths font has smaller letters than the text fonts do. */
const SCALE = 1.1;
const MOST_CACHED = 2_000;
const TAGS = new Set(["svg", "g", "path", "rect", "line", "polygon", "ellipse", "text"]);
const ATTRIBUTES = /^(?:d|[xy][12]?|[cr][xy]|width|height|points|viewBox|transform|fill|stroke(?:-width)?|font-\w+)$/;

/** Uses only the glyph ranges imported above, since loading more is asynchronous. Other letters are drawn as text. */
class BundledFont extends MathJaxNewcmFont {
  override getChar(variant: string, code: number): ReturnType<MathJaxNewcmFont["getChar"]> {
    const entry = this.variant[variant]?.chars[code];
    if (entry && !Array.isArray(entry)) entry.setup(this);
    const found = this.variant[variant]?.chars[code];
    return (Array.isArray(found) ? found : undefined) as ReturnType<MathJaxNewcmFont["getChar"]>;
  }
}

const adaptor = liteAdaptor();
let output: SVG<unknown, unknown, unknown> | undefined;

/** Each formula gets its own parser, so that a definition in one cannot change another. */
function convert({ tex, display }: Formula, end: number): unknown {
  output ??= new SVG({ fontCache: "none", fontData: BundledFont, linebreaks: { inline: false } });
  const input = new TeX({
    packages: ["base", "ams", "boldsymbol", "color"],
    formatError(_: unknown, error: Error) {
      throw error;
    },
  });
  try {
    const document = new HTMLDocument(adaptor.parse(""), adaptor, { InputJax: input, OutputJax: output });
    return document.convert(tex, { display, end });
  } catch (error) {
    throw new Refused(invalid(`The formula $${tex}$ cannot be typeset: ${(error as Error).message}.`));
  }
}

/** Keeps only drawing elements and attributes, because TeX can set links and styles. */
function toTree({ kind, attributes, children }: LiteElement): Element {
  const kept = Object.entries<string>(attributes).filter(
    ([name, value]) => ATTRIBUTES.test(name) && !/url\(/i.test(value),
  );
  // MathJax gives the rules of an array their width in a stylesheet.
  const rule = (attributes["data-line"] || attributes["data-frame"]) && { strokeWidth: 70, fill: "none" };
  return s(
    TAGS.has(kind) ? kind : "g",
    { ...Object.fromEntries(kept), ...rule },
    children.map((child) => (child instanceof LiteElement ? toTree(child) : child.value)),
  );
}

const cache = new Map<string, TypesetFormula>();

/** Throws `Refused` for TeX that cannot be read. */
export function typesetFormula(formula: Formula): TypesetFormula {
  const key = `${formula.display} ${formula.tex}`;
  const known = cache.get(key);
  if (known) return known;
  const root = (convert(formula, STATE.LAST as number) as LiteElement).children[0] as LiteElement;
  const { viewBox } = root.attributes;
  if (!viewBox)
    throw new Refused(invalid(`The formula $${formula.tex}$ cannot be typeset: write its number outside the formula.`));
  const [, top = 0, width = 0, height = 0] = `${viewBox}`.split(" ").map((length) => (Number(length) * SCALE) / 1000);
  const svg = s("svg", { viewBox, role: "img", ariaLabel: formula.tex, overflow: "visible" }, toTree(root).children);
  const result = { svg, width, ascent: -top, descent: height + top };
  if (cache.size >= MOST_CACHED) cache.clear();
  cache.set(key, result);
  return result;
}

/** The formula's MathML tree. */
export const parseFormula = (formula: Formula): MmlNode => convert(formula, STATE.CONVERT as number) as MmlNode;

/** Why the formula cannot be typeset, if it cannot. */
export function formulaProblem(formula: Formula): string | undefined {
  try {
    typesetFormula(formula);
  } catch (error) {
    if (error instanceof Refused) return error.detail;
    throw error;
  }
}

/** The formula for an HTML page, in the size and colour of the text around it. Unreadable TeX is shown as written. */
export function formulaElement(formula: Formula): Element {
  const dataProblem = formulaProblem(formula);
  if (dataProblem) return s("code", { dataProblem }, `$${formula.tex}$`);
  const { svg, width, ascent, descent } = typesetFormula(formula);
  const em = (length: number): string => `${length.toFixed(3)}em`;
  const place = formula.display ? "display:block;margin:.3em auto" : `display:inline;vertical-align:${em(-descent)}`;
  const properties = {
    ...svg.properties,
    className: ["math"],
    dataMath: formula.display ? "display" : "inline",
    style: `width:${em(width)};height:${em(ascent + descent)};${place}`,
  };
  return { ...svg, properties };
}
