import type { MmlNode } from "@mathjax/src/js/core/MmlTree/MmlNode.js";
import { isOfficeFont } from "../../../../projections/render/design/fonts.ts";
import { parseFormula } from "../../../../projections/render/design/math.ts";
import type {
  Grid,
  Panel,
  ParagraphLayout,
  TextLayout,
  TextRun,
} from "../../../../projections/render/design/shapes.ts";
import { textIn } from "./equation.ts";

/**
 * A reader without equations shows pictures of them, which do not move with the text. If it also lacks the font, the
 * words shift and run into the pictures. So formulas that fit in a line of text are written as text for such readers.
 */

type Script = TextRun["script"];

const SCRIPTS: Record<string, Script> = { msub: "sub", msup: "super" };
const NUMBER_SETS: Record<string, string> = { C: "ℂ", N: "ℕ", P: "ℙ", Q: "ℚ", R: "ℝ", Z: "ℤ" };
const INFIX = /^[=<>≤≥≈≠≡∝→⇒∈∉⊂⊆∪∩+−±×⋅÷]$/;
const THIN_SPACE = "\u2009";

function tokenRuns(node: MmlNode, script: Script, before: MmlNode | undefined): TextRun[] | undefined {
  const variant = `${node.attributes.get("mathvariant")}`;
  const written = textIn(node).replace(/[\u2061-\u2064]/g, "");
  const text = variant === "double-struck" ? NUMBER_SETS[written] : written;
  if (text === undefined || /script|calligraphic|fraktur/.test(variant)) return undefined;
  const followsOperand = before !== undefined && !(before.kind === "mo" && /[^)\]}|]$/.test(textIn(before)));
  const isFunction = node.kind === "mi" && text.length > 1;
  const lead = followsOperand && (INFIX.test(text) ? " " : isFunction ? THIN_SPACE : "");
  const trail = text === "," ? " " : isFunction ? THIN_SPACE : lead;
  const spaced = script ? text : `${lead || ""}${text}${trail || ""}`;
  return [{ text: spaced, script, italic: variant.includes("italic"), bold: variant.includes("bold") }];
}

const whole = <Item>(parts: (Item[] | undefined)[]): Item[] | undefined =>
  parts.every((part) => part !== undefined) ? parts.flat() : undefined;

/** Undefined for what needs more than one level of scripts, such as a fraction, a root or an accent. */
function runsOf(node: MmlNode, script?: Script, before?: MmlNode): TextRun[] | undefined {
  const { kind, childNodes: children } = node;
  if (kind === "mspace") return [{ text: THIN_SPACE, script }];
  if (node.isToken) return tokenRuns(node, script, before);
  if (SCRIPTS[kind] && !script)
    return whole(children.map((child, index) => runsOf(child, index ? SCRIPTS[kind] : undefined)));
  if (!/^(?:math|mrow|inferredMrow|mstyle|TeXAtom)$/.test(kind)) return undefined;
  return whole(children.map((child, index) => runsOf(child, script, children[index - 1])));
}

/** Undefined if the paragraph keeps its pictures: it has none, its font is safe, or a formula does not fit in a line of text. */
function spelledParagraph(paragraph: ParagraphLayout, { face }: TextLayout): ParagraphLayout | undefined {
  const words = paragraph.runs.filter((run) => !run.formula && !run.gap && run.text.trim());
  const font = words.map((run) => run.font ?? face.office).find((name) => !isOfficeFont(name));
  if (!font || !paragraph.runs.some(({ formula }) => formula)) return undefined;
  const spelled = (all: TextRun[]): TextRun[] | undefined =>
    whole(
      all.map(({ formula, ...run }) => {
        if (!formula) return [run];
        return formula.display ? undefined : runsOf(parseFormula(formula))?.map((part) => ({ ...run, font, ...part }));
      }),
    );
  const runs = spelled(paragraph.runs);
  return runs && { ...paragraph, runs, lines: paragraph.lines.map((line) => spelled(line) ?? line) };
}

function spelledOut<Text extends TextLayout>(text: Text): Text {
  const spelled = text.paragraphs.map((paragraph) => spelledParagraph(paragraph, text));
  const isPicture = text.paragraphs.flatMap(({ runs }, index) =>
    runs.filter(({ formula }) => formula).map(() => !spelled[index]),
  );
  return {
    ...text,
    paragraphs: text.paragraphs.map((paragraph, index) => spelled[index] ?? paragraph),
    formulas: text.formulas?.filter((_, index) => isPicture[index]),
  };
}

/** The shape as a reader without equations gets it. Each formula that is left in it becomes a picture. */
export function withoutEquations(shape: Panel | Grid): Panel | Grid {
  if (shape.kind === "panel") return { ...shape, text: shape.text && spelledOut(shape.text) };
  return { ...shape, rows: shape.rows.map((row) => ({ ...row, cells: row.cells.map(spelledOut) })) };
}
