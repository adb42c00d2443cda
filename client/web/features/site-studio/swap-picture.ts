import type { NamedPicture } from "../../../../projections/canvas/parts.ts";
import type { Markup, WrittenElement } from "../frame/source/markup.ts";

type Attributes = Record<string, string>;

/**
 * The attributes to set so that an `img` shows another picture: its own, those of the `source` elements that a browser
 * would prefer to it, and the target of a link that opened the old picture.
 */
export function pictureSwap(
  { elements }: Markup,
  image: WrittenElement,
  picture: NamedPicture,
): [WrittenElement, Attributes][] {
  const [src = ""] = picture.names;
  const { src: former, srcSet, width, height } = image.node.properties;
  const own: Attributes = { src, alt: picture.caption || picture.title.replace(/\.[a-z]\w{2,3}$/i, "") };
  if (srcSet) own.srcset = src;
  if (Number(width) && Number(height)) own.height = `${Math.round((Number(width) * picture.height) / picture.width)}`;
  const others = elements.flatMap((element): [WrittenElement, Attributes][] => {
    const { tagName, properties } = element.node;
    if (tagName === "source" && element.parent === image.parent) return [[element, { srcset: src }]];
    const isAround = element.start < image.start && image.end <= element.end;
    return tagName === "a" && isAround && former && properties.href === former ? [[element, { href: src }]] : [];
  });
  return [...others, [image, own]];
}
