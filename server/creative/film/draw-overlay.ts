import { themeOf } from "../../../projections/render/design/theme.ts";
import type { FilmOverlay, FrameSize } from "../../../projections/render/film/edit.ts";
import { overlayHtml } from "../../../projections/render/film/overlay.ts";
import type { Brand } from "../../../schema/brand.ts";
import type { Paths } from "../../core/assets/paths.ts";
import { drawable } from "../images/fonts.ts";
import { withPicture } from "../images/pictures.ts";
import { renderHtml } from "../images/raster.ts";
import type { MediaFile } from "./ffmpeg.ts";

/** A transparent PNG of the frame's size. `paths` has the brand's fonts. */
export async function drawOverlay(
  overlay: FilmOverlay,
  { frame, brand, paths, picture }: { frame: FrameSize; brand?: Brand; paths: Paths; picture?: MediaFile },
): Promise<Uint8Array> {
  const own = themeOf({ brand });
  const theme = { ...own, headings: await drawable(own.headings, paths), body: await drawable(own.body, paths) };
  if (!picture) return renderHtml(overlayHtml(overlay, frame, theme), frame);
  const { data, info } = await withPicture(picture.path, picture.name, (image) =>
    image
      .resize({ ...frame, fit: "inside" })
      .png()
      .toBuffer({ resolveWithObject: true }),
  );
  return renderHtml(overlayHtml(overlay, frame, theme, { ...info, address: "picture" }), frame, { picture: data });
}
