import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { defineMaker } from "../makers/define.ts";
import { stemOf } from "../makers/file-names.ts";
import { withPicture } from "./pictures.ts";

export const Pixels = z.int().min(1).max(8192);

export const transformImage = defineMaker({
  name: "transform_image",
  description: "Crop, resize, turn, mirror, blur or convert a picture, in that order.",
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
      mirror: z.boolean(),
      grayscale: z.boolean(),
      blur: z.number().min(0.3).max(100),
      format: z.enum(["png", "jpeg", "webp"]),
    })
    .partial(),
  prepare: (settings, inputs) => ({
    title: nameOf(inputs.need("image")),
    job: { ...settings, source: inputs.fileOf(inputs.need("image")) },
  }),
  async make(
    { source, crop, width, height, fit, rotate = 0, mirror = false, grayscale = false, blur, format },
    { files, saveAsset },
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
          .toFormat(kind)
          .toBuffer({ resolveWithObject: true });
      });
    });
    return { asset: await saveAsset(data, `${stemOf(source.name)}.${info.format}`) };
  },
});
