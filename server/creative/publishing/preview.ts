import { toHtml } from "hast-util-to-html";
import { h } from "hastscript";
import sharp from "sharp";
import { clip } from "../../../projections/values/excerpt.ts";
import { within } from "../images/pictures.ts";
import { renderHtml } from "../images/raster.ts";

const CARD = { width: 1200, height: 630 };
const STYLE = `display:flex;align-items:center;width:${CARD.width}px;height:${CARD.height}px;padding:96px;background:#141418;color:#ecebf0;font-size:68px;font-weight:700`;

/** The JPEG that chat apps show for a link. Without a cover it is a card with the title. */
export async function previewPicture(title: string, cover?: Uint8Array): Promise<Uint8Array> {
  const picture = cover ?? (await renderHtml(toHtml(h("div", { style: STYLE }, clip(title, 100))), CARD));
  return sharp(picture).resize(within(CARD.width)).flatten({ background: "#ffffff" }).jpeg({ quality: 85 }).toBuffer();
}
