import type { MmlNode, TextNode } from "@mathjax/src/js/core/MmlTree/MmlNode.js";
import { parseFormula } from "../../../../projections/render/design/math.ts";
import type { Color, Formula, TextStyle } from "../../../../projections/render/design/shapes.ts";
import { fillOf } from "./paint.ts";
import { SCHEMAS, type Xml, xml } from "./xml.ts";

/** Writes a formula as Office Math (ECMA-376, part 1, 22.1), which PowerPoint edits as an equation. */

interface MathStyle {
  /** In hundredths of a point. */
  size: number;
  paint: Color;
}

const BIG_OPERATOR = /^[∑∏∐∫-∳⋀-⋃⨀-⨆]$/;
const RELATION = /^[=<>≤≥≈≠≡∝→⇒+−,]$/;
/** Office Math's accents are the combining forms of MathML's. */
const ACCENTS: Record<string, string> = {
  "^": "\u0302",
  ˆ: "\u0302",
  "~": "\u0303",
  "˜": "\u0303",
  "¯": "\u0305",
  ˉ: "\u0305",
  "―": "\u0305",
  "‾": "\u0305",
  "˘": "\u0306",
  "˙": "\u0307",
  "¨": "\u0308",
  ˇ: "\u030c",
  "→": "\u20d7",
  "´": "\u0301",
  "`": "\u0300",
};

export const textIn = (node: MmlNode | undefined): string =>
  node?.kind === "text" ? (node as TextNode).getText() : (node?.childNodes ?? []).map(textIn).join("");

const value = (name: string, content: string | number): Xml => xml`<m:${name} m:val="${content}"/>`;

const properties = ({ size, paint }: MathStyle, isItalic = false, isBold = false): Xml =>
  xml`<a:rPr sz="${size}" b="${Number(isBold)}" i="${Number(isItalic)}">${fillOf(paint)}<a:latin typeface="Cambria Math"/></a:rPr>`;

/** Bars, brackets and operators take their size and colour from the control properties. */
const structure = (name: string, style: MathStyle, content: Xml | Xml[], settings?: Xml | Xml[]): Xml =>
  xml`<m:${name}><m:${name}Pr>${settings}<m:ctrlPr>${properties(style)}</m:ctrlPr></m:${name}Pr>${content}</m:${name}>`;

function tokenXml(node: MmlNode, style: MathStyle): Xml {
  const text = textIn(node).replace(/[\u2061-\u2064]/g, "");
  if (!text) return xml``;
  const variant = `${node.attributes.get("mathvariant")}`;
  const [isItalic, isBold] = [variant.includes("italic"), variant.includes("bold")];
  const script = variant
    .replace("calligraphic", "script")
    .match(/double-struck|script|fraktur|sans-serif|monospace/)?.[0];
  const look =
    node.kind === "mtext"
      ? xml`<m:nor/>`
      : xml`${script && value("scr", script)}${value("sty", `${isBold ? "b" : ""}${isItalic ? "i" : ""}` || "p")}`;
  return xml`<m:r><m:rPr>${look}</m:rPr>${properties(style, isItalic, isBold)}<m:t xml:space="preserve">${text}</m:t></m:r>`;
}

const slot = (name: string, nodes: (MmlNode | undefined)[], style: MathStyle): Xml =>
  xml`<m:${name}>${rowXml(
    nodes.filter((node) => node !== undefined),
    style,
  )}</m:${name}>`;

/** The base of a node with scripts or limits, then what is below and what is above. */
function scriptsOf({ kind, childNodes: [base, first, second] }: MmlNode): (MmlNode | undefined)[] {
  return kind === "msup" || kind === "mover"
    ? [base, undefined, first]
    : [base, first ?? undefined, second ?? undefined];
}

const hasScripts = ({ kind }: MmlNode): boolean => /^m(?:sub|sup|subsup|under|over|underover)$/.test(kind);

/** A sum or an integral contains its operand in Office Math. That is taken to end at the next relation or sign. */
function rowXml(nodes: MmlNode[], style: MathStyle): Xml[] {
  const written: Xml[] = [];
  for (let index = 0, node = nodes[0]; node; node = nodes[++index]) {
    const [base, below, above] = hasScripts(node) ? scriptsOf(node) : [node];
    if (!BIG_OPERATOR.test(textIn(base))) {
      written.push(nodeXml(node, style));
      continue;
    }
    const operand: MmlNode[] = [];
    for (let next = nodes[index + 1], depth = 0; next; next = nodes[++index + 1]) {
      depth += /^[([{]$/.test(textIn(next)) ? 1 : /^[)\]}]$/.test(textIn(next)) ? -1 : 0;
      if (depth < 0 || (depth === 0 && RELATION.test(textIn(next)))) break;
      operand.push(next);
    }
    const isStacked = /under|over/.test(node.kind) && node.attributes.get("displaystyle");
    const settings = [
      value("chr", textIn(base)),
      value("limLoc", isStacked ? "undOvr" : "subSup"),
      value("subHide", Number(!below)),
      value("supHide", Number(!above)),
    ];
    written.push(
      structure(
        "nary",
        style,
        [slot("sub", [below], style), slot("sup", [above], style), slot("e", operand, style)],
        settings,
      ),
    );
  }
  return written;
}

function scriptsXml(node: MmlNode, style: MathStyle): Xml {
  const [base, below, above] = scriptsOf(node);
  const body = slot("e", [base], style);
  if (node.kind.startsWith("msu")) {
    const scripts = xml`${below && slot("sub", [below], style)}${above && slot("sup", [above], style)}`;
    return structure(`s${below ? "Sub" : ""}${above ? "Sup" : ""}`, style, [body, scripts]);
  }
  const mark = textIn(above ?? below);
  const side = value("pos", above ? "top" : "bot");
  if (/^[⏞⏟]$/.test(mark)) return structure("groupChr", style, body, [value("chr", mark), side]);
  if (/^[―‾_]$/.test(mark)) return structure("bar", style, body, side);
  const accent = !below && (ACCENTS[mark] ?? (/^\p{M}$/u.test(mark) && mark));
  if (accent) return structure("acc", style, body, value("chr", accent));
  const lower = below && structure("limLow", style, [body, slot("lim", [below], style)]);
  if (lower && !above) return lower;
  return structure("limUpp", style, [lower ? xml`<m:e>${lower}</m:e>` : body, slot("lim", [above], style)]);
}

function matrixXml({ childNodes: rows, attributes }: MmlNode, style: MathStyle): Xml {
  const aligns = `${attributes.get("columnalign")}`.split(" ");
  const columns = Array.from({ length: Math.max(1, ...rows.map((row) => row.childNodes.length)) }, (_, index) => index);
  const settings = columns.map(
    (index) =>
      xml`<m:mc><m:mcPr>${value("count", 1)}${value("mcJc", aligns[index] ?? aligns.at(-1) ?? "center")}</m:mcPr></m:mc>`,
  );
  const cells = rows.map(
    (row) => xml`<m:mr>${columns.map((index) => slot("e", [row.childNodes[index]], style))}</m:mr>`,
  );
  return structure("m", style, cells, xml`${value("plcHide", 1)}<m:mcs>${settings}</m:mcs>`);
}

const NAMED_COLORS: Record<string, Color> = {
  red: "#ff0000",
  green: "#008000",
  blue: "#0000ff",
  orange: "#ffa500",
  purple: "#800080",
  teal: "#008080",
  gray: "#808080",
  black: "#000000",
  white: "#ffffff",
};

function nodeXml(node: MmlNode, outer: MathStyle): Xml {
  const color = `${node.attributes?.getExplicit("mathcolor")}`;
  const style = {
    ...outer,
    paint: /^#[0-9a-f]{6}$/i.test(color) ? (color as Color) : (NAMED_COLORS[color] ?? outer.paint),
  };
  const children = node.childNodes;
  const [first, second] = children;
  if (hasScripts(node)) return scriptsXml(node, style);
  switch (node.kind) {
    case "mspace":
      return xml`${Number.parseFloat(`${node.attributes.get("width")}`) > 0 && xml`<m:r>${properties(style)}<m:t xml:space="preserve">${Number.parseFloat(`${node.attributes.get("width")}`) < 1 ? "\u2009" : "\u2003"}</m:t></m:r>`}`;
    case "mfrac": {
      const type = value("type", `${node.attributes.get("linethickness")}` === "0" ? "noBar" : "bar");
      return structure("f", style, [slot("num", [first], style), slot("den", [second], style)], type);
    }
    case "msqrt":
    case "mroot":
      return structure(
        "rad",
        style,
        [slot("deg", [second], style), slot("e", [first], style)],
        value("degHide", Number(!second)),
      );
    case "mtable":
      return matrixXml(node, style);
    case "menclose":
      return structure("borderBox", style, slot("e", children, style));
    case "mphantom":
      return structure("phant", style, slot("e", children, style), value("show", 0));
    case "MathChoice":
      return xml`${rowXml(children.slice(0, 1), style)}`;
  }
  if (node.isToken) return tokenXml(node, style);
  if (node.getProperty("open") === undefined && node.getProperty("close") === undefined)
    return xml`${rowXml(children, style)}`;
  const [open = "", close = ""] = ["open", "close"].map((side) => `${node.getProperty(side) ?? ""}`);
  const inner = children.filter(
    (child, index) =>
      !((index === 0 && textIn(child) === open) || (index === children.length - 1 && textIn(child) === close)),
  );
  return structure("d", style, slot("e", inner, style), [value("begChr", open), value("endChr", close)]);
}

/**
 * The prefix of Office 2010's drawing namespace, which holds equations. LibreOffice takes any choice that requires the
 * usual prefix `a14`, and then loses the text around an equation. Under another prefix it takes the fallback.
 */
export const EQUATIONS = xml`xmlns:eq="http://schemas.microsoft.com/office/drawing/2010/main" Requires="eq"`;

export function equationXml(formula: Formula, size: number, paint: Color, align: TextStyle["align"] = "center"): Xml {
  const equation = xml`<m:oMath>${nodeXml(parseFormula(formula), { size, paint })}</m:oMath>`;
  return xml`<eq:m xmlns:m="${SCHEMAS}/officeDocument/2006/math">
    ${formula.display ? xml`<m:oMathPara><m:oMathParaPr>${value("jc", align)}</m:oMathParaPr>${equation}</m:oMathPara>` : equation}
  </eq:m>`;
}
