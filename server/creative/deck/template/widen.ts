import { at, childrenOf, numberAt, placeholderOf } from "../../office/elements.ts";
import { type PresentationFile, shapesIn } from "./presentation.ts";

/**
 * Makes the masters and layouts 16:9, and says whether they were not. Placeholders and whatever spans much of the slide
 * stretch. Smaller artwork, such as a logo, keeps its shape and its side of the slide.
 */
export function widen(file: PresentationFile): boolean {
  const { width, height } = file.size;
  const factor = (height * 16) / 9 / width;
  if (Math.abs(factor - 1) < 0.005) return false;
  for (const shape of [...file.masters, ...file.layouts].flatMap((part) => shapesIn(file, part))) {
    const transform =
      at(shape, "xfrm") ??
      childrenOf(shape)
        .map((child) => at(child, "xfrm"))
        .find(Boolean);
    const [corner, size] = [at(transform, "off"), at(transform, "ext")];
    const [x, own] = [numberAt(corner, "x"), numberAt(size, "cx")];
    const stretches = placeholderOf(shape) !== undefined || own > width / 2;
    const share = Math.min(1, Math.max(0, x / (width - own)));
    if (!stretches && own === 0 && x === 0) continue;
    corner?.setAttribute("x", `${Math.round(stretches ? x * factor : x + share * width * (factor - 1))}`);
    if (stretches) size?.setAttribute("cx", `${Math.round(own * factor)}`);
  }
  const size = at(file.root(file.main), "sldSz");
  size?.setAttribute("cx", `${Math.round(width * factor)}`);
  return true;
}
