import { at, attribute, numberAt, placeholderOf } from "../../office/elements.ts";
import { lineageOf, typeOfPlaceholder } from "./placeholders.ts";
import { openLayout, type PresentationFile, shapesIn } from "./presentation.ts";

/**
 * LibreOffice writes layouts that slides cannot rely on. Their placeholders have no index, and in a file with several
 * masters they have the place and the look of another master's. The file's own slides and masters have the true ones.
 */

export const isByLibreOffice = (file: PresentationFile, master: string): boolean => !at(file.root(master), "txStyles");

const isTitle = (shape: Element): boolean => /^(?:ctrT|t)itle$/.test(typeOfPlaceholder(shape) ?? "");
const isText = (shape: Element): boolean => ["body", "obj", "subTitle"].includes(typeOfPlaceholder(shape) ?? "");

const isSubtitle = (shape: Element): boolean => typeOfPlaceholder(shape) === "subTitle";

function numberPlaceholders(shapes: Element[]): void {
  const placeholders = shapes.filter((shape) => !isTitle(shape)).flatMap((shape) => placeholderOf(shape) ?? []);
  let last = Math.max(0, ...placeholders.map((each) => numberAt(each, "idx")).filter((index) => index < 10_000));
  for (const each of placeholders) if (!attribute(each, "idx")) each.setAttribute("idx", `${++last}`);
}

function replace(own: Element | undefined, other: Element | undefined): void {
  if (own && other) own.parentNode?.replaceChild(own.ownerDocument.importNode(other, true), own);
}

/** Gives the shape the model's place and the look of its text, and none of its words. */
function copyFrame(shape: Element, model: Element | undefined): void {
  if (!model || model === shape) return;
  replace(at(shape, "spPr/xfrm"), at(model, "spPr/xfrm"));
  replace(at(shape, "txBody/bodyPr"), at(model, "txBody/bodyPr"));
  const look = at(model, "txBody/p/r/rPr") ?? at(model, "txBody/p/endParaRPr");
  const [own, paragraph] = [at(shape, "txBody/p/r/rPr") ?? at(shape, "txBody/p/endParaRPr"), at(shape, "txBody/p/pPr")];
  if (!own || !look) return;
  paragraph?.setAttribute("algn", attribute(at(model, "txBody/p/pPr"), "algn") ?? "l");
  for (const name of ["sz", "b"]) if (look.hasAttribute(name)) own.setAttribute(name, attribute(look, name) ?? "");
  for (const name of ["solidFill", "latin"]) replace(at(own, name), at(look, name));
}

/** Sets two placeholders side by side in the place that each has been given. */
function divide(pair: Element[]): void {
  for (const [index, shape] of pair.entries()) {
    const [corner, size] = [at(shape, "spPr/xfrm/off"), at(shape, "spPr/xfrm/ext")];
    corner?.setAttribute("x", `${Math.round(numberAt(corner, "x") + index * numberAt(size, "cx") * 0.52)}`);
    size?.setAttribute("cx", `${Math.round(numberAt(size, "cx") * 0.48)}`);
  }
}

export function mendLayouts(file: PresentationFile): void {
  const slides = file.listed(file.main, "sldIdLst");
  for (const path of file.layouts) {
    const layout = openLayout(file, path);
    const shapes = shapesIn(file, path);
    numberPlaceholders(shapes);
    if (!isByLibreOffice(file, layout.master)) continue;
    const samples = slides
      .filter((slide) => file.related(file.related(slide, "slideLayout") ?? "", "slideMaster") === layout.master)
      .map((slide) => shapesIn(file, slide));
    const [texts, type] = [shapes.filter(isText), attribute(file.root(path), "type")];
    const sampleText = samples
      .map((each) => each.filter(isText))
      .find((each) => each.length === 1 && each.some(isSubtitle) === texts.some(isSubtitle))?.[0];
    for (const title of shapes.filter(isTitle))
      copyFrame(title, samples.flat().find(isTitle) ?? lineageOf(title, layout)[1]);
    if (texts.length > 1 && type !== "twoObj") continue;
    const model = sampleText ?? (texts[0] && lineageOf(texts[0], layout)[1]);
    for (const text of texts) copyFrame(text, model);
    if (model && type === "twoObj") divide(texts);
  }
}
