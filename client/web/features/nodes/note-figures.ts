import type { Element as Tree } from "hast";
import { toHtml } from "hast-util-to-html";
import type { HtmlExtension } from "micromark-util-types";
import { drawFigure, kindOf } from "../../../../projections/render/design/figure.ts";
import { formulaElement } from "../../../../projections/render/design/math.ts";
import { joinDisplayLines, mathSyntax } from "../../../../projections/render/design/math-syntax.ts";
import { extentOf } from "../../../../projections/render/design/shapes.ts";
import { svgOf } from "../../../../projections/render/design/svg.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { padded } from "../../../../projections/values/geometry.ts";
import { Refused } from "../../../../schema/refusal.ts";
import { unlessPending } from "../../ui/loading-libraries.ts";

/** Draws a note's formulas, charts and diagrams as slides do. It is loaded for the first note that has one. */

export { joinDisplayLines, mathSyntax };

/** Leaves each formula as written in a `span.tex`, and keeps the words that follow a fence's language. */
export const figureHtml: HtmlExtension = {
  enter: {
    mathText() {
      this.buffer();
    },
  },
  exit: {
    mathText(token) {
      this.resume();
      this.tag('<span class="tex">');
      this.raw(this.encode(this.sliceSerialize(token)));
      this.tag("</span>");
    },
    codeFencedFenceMeta() {
      this.tag(` data-meta="${this.resume()}"`);
    },
  },
};

const markupOf = (tree: Tree): string => toHtml(tree, { space: "svg" });

const problemLine = (textContent: string): HTMLElement =>
  Object.assign(document.createElement("small"), { className: "figure-problem", textContent });

function drawFence(code: HTMLElement): void {
  const fence = {
    type: "code",
    lang: code.className.slice("language-".length),
    meta: code.dataset.meta,
    value: code.textContent,
  } as const;
  const [kind, theme, listing] = [kindOf(fence), themeOf(), code.parentElement];
  if (kind === "code") return;
  try {
    const box = kind === "chart" ? { x: 0, y: 0, width: 440, height: 300 } : { x: 0, y: 0, width: 3000, height: 3000 };
    const drawing = unlessPending(() => drawFigure(fence, kind, box, theme));
    if (!drawing) return;
    const svg = svgOf(drawing.shapes, padded(extentOf(drawing.shapes), 8), { theme, addressOf: () => "" });
    const figure = Object.assign(document.createElement("figure"), { innerHTML: markupOf(svg) });
    listing?.replaceWith(figure, ...(drawing.problems ?? []).map(problemLine));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    listing?.before(problemLine(error.detail));
  }
}

export function drawFigures(content: DocumentFragment): void {
  for (const span of content.querySelectorAll<HTMLElement>("span.tex")) {
    const display = span.textContent.startsWith("$$");
    const formula = formulaElement({ tex: span.textContent.slice(display ? 2 : 1, display ? -2 : -1).trim(), display });
    if (formula.properties.dataProblem) span.title = `${formula.properties.dataProblem}`;
    span.innerHTML = markupOf(formula);
  }
  for (const code of content.querySelectorAll<HTMLElement>("pre > code[class]")) drawFence(code);
}
