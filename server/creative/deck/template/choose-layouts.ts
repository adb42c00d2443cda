import type { TemplateRole } from "../../../../schema/brand.ts";
import { invalid, Refused } from "../../../../schema/refusal.ts";
import { at, attribute } from "../../office/elements.ts";
import { textFrameOf, typeOfPlaceholder } from "./placeholders.ts";
import { type OpenLayout, openLayout, type PresentationFile, shapesIn } from "./presentation.ts";

/** Picks the layout for each kind of slide, by its placeholders, its declared type and how the file's slides use it. */

export interface LayoutParts extends OpenLayout {
  title: Element;
  /** The placeholders for text, from the left. */
  bodies: Element[];
  footer?: Element;
  number?: Element;
}

interface Candidate extends LayoutParts {
  type?: string;
  name: string;
  hasSubtitle: boolean;
  /** Its placeholders for pictures, charts and so on, which would stay empty. */
  others: number;
}

function candidateAt(file: PresentationFile, path: string): Candidate[] {
  const layout = openLayout(file, path);
  const typed = (...types: string[]): Element[] =>
    shapesIn(file, path).filter((shape) => types.includes(typeOfPlaceholder(shape) ?? ""));
  const frame = (shape: Element) => textFrameOf(shape, layout).frame;
  const [title] = typed("title", "ctrTitle");
  const type = attribute(file.root(path), "type");
  if (!title || type?.startsWith("vert") || frame(title).width < 100) return [];
  const subtitles = typed("subTitle");
  const texts = typed("body", "obj").sort((a, b) => frame(a).x - frame(b).x);
  return [
    {
      ...layout,
      title,
      bodies: [...subtitles, ...texts].filter((shape) => frame(shape).width >= 100),
      footer: typed("ftr")[0],
      number: typed("sldNum")[0],
      type,
      name: attribute(at(file.root(path), "cSld"), "name") ?? "",
      hasSubtitle: subtitles.length > 0,
      others: typed("pic", "chart", "tbl", "dgm", "media", "clipArt").length,
    },
  ];
}

/** The first of the highest score. */
const best = (candidates: Candidate[], score: (candidate: Candidate) => number): Candidate | undefined =>
  candidates.toSorted((a, b) => score(b) - b.others * 5 - (score(a) - a.others * 5))[0];

export function chooseLayouts(file: PresentationFile): Record<TemplateRole, LayoutParts> {
  const all = file.layouts.flatMap((path) => candidateAt(file, path));
  const [opening, ...later] = file.listed(file.main, "sldIdLst").map((slide) => file.related(slide, "slideLayout"));
  const masterOf = (path?: string): string | undefined => path && file.related(path, "slideMaster");
  const usedMasters = later.map(masterOf);
  const isRoomy = (shape: Element, layout: OpenLayout): boolean => textFrameOf(shape, layout).frame.height >= 150;
  const withBodies = (count: number): Candidate[] =>
    all.filter(
      (each) => !each.hasSubtitle && each.bodies.length === count && each.bodies.every((shape) => isRoomy(shape, each)),
    );

  const content =
    best(
      withBodies(1).filter(({ type }) => type !== "secHead"),
      ({ type, path, master }) =>
        Number(type === "obj") * 3 + Number(later.includes(path)) * 2 + Number(usedMasters.includes(master)),
    ) ?? best(all, ({ type, bodies }) => -bodies.length - Number(type === "title"));
  if (!content)
    throw new Refused(
      invalid("The presentation has no layout with a title placeholder, so it cannot serve as a template."),
    );
  const cover =
    best(
      all,
      ({ type, title, hasSubtitle, path, master, name }) =>
        Number(type === "title" || typeOfPlaceholder(title) === "ctrTitle") * 6 +
        Number(hasSubtitle) * 3 +
        Number(/cover|title slide/i.test(name)) * 2 +
        Number(master === masterOf(opening)) * 2 +
        Number(path === opening),
    ) ?? content;
  const isAlike = ({ master }: Candidate): boolean => master === content.master;
  const areSideBySide = (layout: Candidate): boolean => {
    const [left, right] = layout.bodies.map((shape) => textFrameOf(shape, layout).frame);
    return !!left && !!right && left.x + left.width <= right.x && Math.abs(left.width - right.width) < 100;
  };
  const dividers = all.filter(({ type, name }) => type === "secHead" || /section|divider|chapter/i.test(name));
  return {
    cover,
    content,
    section: best(dividers, (each) => Number(isAlike(each))) ?? cover,
    pair: best(withBodies(2).filter(isAlike).filter(areSideBySide), ({ type }) => Number(type === "twoObj")) ?? content,
    figure: all.find((each) => isAlike(each) && each.type === "titleOnly" && each.bodies.length === 0) ?? content,
  };
}
