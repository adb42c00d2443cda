import sharp from "sharp";
import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { Note } from "../../../schema/values.ts";
import type { ImageUpload } from "../../agents/plugins/providers.ts";
import { portableCopy, withPicture } from "../images/pictures.ts";
import { defineMaker } from "../makers/define.ts";
import { generateOnce, promptFrom } from "./generate.ts";
import { adviceOnService, apiOf, priceOf, requireService } from "./services.ts";

const SIZES = { landscape: "1536x1024", portrait: "1024x1536", square: "1024x1024" } as const;

/** A painted mask is white where the picture may change. The service wants those places transparent. */
async function maskFor(image: ImageUpload, path: string, name: string): Promise<ImageUpload> {
  const { width, height } = await sharp(image.bytes).metadata();
  const kept = await withPicture(path, name, (mask) =>
    mask.flatten().resize({ width, height, fit: "fill" }).negate().extractChannel(0).png().toBuffer(),
  );
  return {
    format: "png",
    bytes: await sharp({ create: { width, height, channels: 3, background: "#000000" } })
      .joinChannel(kept)
      .png()
      .toBuffer(),
  };
}

export const generateImage = defineMaker({
  name: "generate_image",
  description: "Generate a picture from a prompt and ordered references, or edit one, wholly or inside a mask.",
  family: "generation",
  effects: ["costs", "outside"],
  kind: "image",
  lacks: (settings) => adviceOnService("image", settings),
  slots: {
    image: { kinds: ["image"], about: "The picture to edit" },
    mask: { kinds: ["image"], about: "White where the picture may change" },
    references: {
      kinds: ["image"],
      about: 'In order, each with a role such as "character", "scene" or "style"',
      most: 15,
      roles: true,
    },
    shot: { kinds: ["text"], about: "A shot or a note that describes the picture" },
  },
  settings: z.object({ prompt: Note.optional(), shape: z.enum(["landscape", "portrait", "square"]).optional() }),
  prepare({ prompt, shape }, inputs, { settings, profile }) {
    const edited = inputs.one("image");
    const shot = inputs.one("shot");
    const service = requireService("image", settings, profile);
    if (inputs.one("mask") && !edited) throw new Refused(invalid("A mask needs the image that it applies to."));
    const shown = inputs.all.filter(({ slot }) => slot === "image" || slot === "references");
    const roles = shown.flatMap(({ slot, role }, index) =>
      role === slot ? [] : `Image ${index + 1} is the ${role} reference.`,
    );
    const job = {
      prompt: [promptFrom(prompt, shot), ...roles].join("\n"),
      size: shape ? SIZES[shape] : edited ? ("auto" as const) : SIZES.landscape,
      images: shown.map(({ node }) => inputs.fileOf(node)),
      mask: inputs.file("mask"),
    };
    return { title: shot ? nameOf(shot) : (prompt ?? ""), job, model: service.model, usd: priceOf(service, 1) };
  },
  async make({ prompt, size, ...sources }, context) {
    const { files, settings, run, signal } = context;
    const images = await Promise.all(
      sources.images.map(async ({ hash, name }) => portableCopy(await files.pathOf(hash), name, 2048)),
    );
    const mask =
      sources.mask && images[0] && (await maskFor(images[0], await files.pathOf(sources.mask.hash), sources.mask.name));
    const service = requireService("image", settings, run.models.media);
    const draw = apiOf("image", service, context.registry);
    return {
      asset: await generateOnce("image", service, context, () => draw(service, { prompt, size, images, mask }, signal)),
    };
  },
});
