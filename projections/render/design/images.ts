import type { Image, Paragraph } from "mdast";
import type { Block } from "./markdown.ts";

const imageIn = (node: Paragraph["children"][number]): Image | undefined =>
  node.type === "image"
    ? node
    : node.type === "link" && node.children.length === 1 && node.children[0]?.type === "image"
      ? node.children[0]
      : undefined;

/** Gives each picture a paragraph of its own, also one that stood in a sentence or a list. */
export function liftImages(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => {
    const images: Image[] = [];
    const without = <Child extends Block>(node: Child): Child[] => {
      if (node.type === "table" || !("children" in node)) return [node];
      const children = (node.children as Block[]).flatMap((child) => {
        const image = imageIn(child as Image);
        if (image) images.push(image);
        return image ? [] : without(child);
      });
      return children.every((child) => child.type === "text" && !child.value.trim()) ? [] : [{ ...node, children }];
    };
    return [...without(block), ...images.map((image): Block => ({ type: "paragraph", children: [image] }))];
  });
}

export const loneImage = (block: Block): Image | undefined =>
  block.type === "paragraph" && block.children.length === 1 && block.children[0]?.type === "image"
    ? block.children[0]
    : undefined;
