import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { defineMaker } from "../makers/define.ts";
import { stemOf } from "../makers/file-names.ts";
import { withPicture } from "./pictures.ts";
import type { Size } from "./raster.ts";

export const Pixels = z.int().min(1).max(8192);

/** The largest card of the picture's shape that fits in the given one. */
function fittedIn(card: Size, picture: Size): Size {
  const scale = Math.min(card.width / picture.width, card.height / picture.height);
  const scaled = (side: number): number => Math.max(48, Math.round(side * scale));
  return { width: scaled(picture.width), height: scaled(picture.height) };
}

export const transformImage = defineMaker({
  name: "transform_image",
  description: "Crop, resize, rotate, mirror, blur or convert a picture, in that order.",
  family: "generation",
  kind: "image",
  slots: { image: { kinds: ["image"], about: "The picture", required: true } },
  settings: z
    .object({
      crop: z
        .strictObject({ left: z.int().min(0), top: z.int().min(0), width: z.int().min(1), height: z.int().min(1) })
        .describe("In pixels"),
      width: Pixels,
      height: Pixels,
      fit: z.enum(["cover", "inside"]).describe("With both sides given: fill them and crop, or stay within them"),
      rotate: z.literal([90, 180, 270]).describe("Degrees clockwise"),
      mirror: z.boolean().describe("Flip left and right"),
      grayscale: z.boolean().describe("Black and white"),
      blur: z.number().min(0.3).max(100),
      format: z.enum(["png", "jpeg", "webp"]),
    })
    .partial(),
  prepare(settings, inputs) {
    const image = inputs.need("image");
    const job = { ...settings, source: inputs.fileOf(image), ...(image.text && { caption: image.text }) };
    return { title: nameOf(image), job };
  },
  async make(
    { source, caption, crop, width, height, fit, rotate = 0, mirror = false, grayscale = false, blur, format },
    { files, saveAsset, earlier },
  ) {
    const { data, info } = await withPicture(await files.pathOf(source.hash), source.name, async (picture) => {
      const kind = format ?? ((await picture.metadata()).format === "jpeg" ? "jpeg" : "png");
      // Sharp applies its operations in an order of its own, so turning is a second pass.
      const sized = await (crop ? picture.extract(crop) : picture)
        .resize({ width, height, fit })
        .png({ compressionLevel: 0 })
        .toBuffer();
      return withPicture(sized, source.name, (next) => {
        const turned = next.rotate(rotate)[rotate % 180 === 0 ? "flop" : "flip"](mirror);
        const flat = kind === "jpeg" ? turned.flatten({ background: "#ffffff" }) : turned;
        return flat
          .grayscale(grayscale)
          .blur(blur ?? false)
          .toFormat(kind, kind === "png" ? {} : { quality: 92 })
          .toBuffer({ resolveWithObject: true });
      });
    });
    const text = earlier?.text || caption;
    return {
      asset: await saveAsset(data, `${stemOf(source.name)}.${info.format}`),
      fields: text ? { text } : {},
      more: (_, { id, ...card }) => (crop ? [{ type: "node.updated", data: { id, ...fittedIn(card, info) } }] : []),
    };
  },
});
