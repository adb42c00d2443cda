import type { Element } from "hast";
import { toHtml } from "hast-util-to-html";
import { fromHtml } from "takumi-js/helpers/html";
import { invalid, messageOf, Refused } from "../../../schema/refusal.ts";
import { renderer } from "./fonts.ts";

export interface Size {
  width: number;
  height: number;
}

/** Draws HTML without a browser: no script runs and nothing is fetched. Without a height, the content sets it. */
export async function renderHtml(
  html: string,
  size: { width: number; height?: number },
  images: Record<string, Uint8Array> = {},
): Promise<Uint8Array> {
  try {
    const { node, css } = fromHtml(html);
    const sources = Object.entries(images).map(([src, data]) => ({ src, data }));
    return await (await renderer()).render(node, {
      ...size,
      css,
      images: sources,
      fontFamilies: ["Arimo", "Arimo slices", "Noto Sans SC slices", "Noto Emoji slices"],
    });
  } catch (error) {
    throw new Refused(invalid(`The markup cannot be rendered: ${messageOf(error)}`));
  }
}

export const renderSvg = (svg: string, { width, height }: Size): Promise<Uint8Array> =>
  renderHtml(
    `<img src="drawing" style="display:block;width:${width}px;height:${height}px">`,
    { width, height },
    { drawing: Buffer.from(svg) },
  );

export const spellSvg = (tree: Element): string =>
  toHtml(tree, { space: "svg" }).replace(/[^\t\n\r\u0020-\ufffd]/g, "");
