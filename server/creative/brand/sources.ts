import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import { assertFontSize, withFontFile } from "../../../projections/render/design/font-file.ts";
import type { Asset } from "../../../schema/asset.ts";
import { type Brand, type BrandFont, SlideTemplate } from "../../../schema/brand.ts";
import { inMiB, LIMITS } from "../../../schema/limits.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import type { Warning } from "../../../schema/warning.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import jobs from "./jobs.ts";

/** Reads the parts of a brand from the nodes that hold their files. */

function fileIn(id: string, { canvas, node }: ToolContext): Asset & { name: string } {
  const asset = assetOf(canvas, node(id));
  if (!asset) throw new Refused(invalid(`"${nameOf(node(id))}" holds no file.`));
  return { name: nameOf(node(id)), ...asset };
}

export function logoFrom(id: string, context: ToolContext): Brand["logo"] {
  const { hash, width, height, name } = fileIn(id, context);
  if (!width || !height) throw new Refused(invalid(`"${name}" is not a picture, so it cannot be the logo.`));
  return { hash, width, height };
}

export async function fontFrom(choice: string | string[], context: ToolContext): Promise<BrandFont | undefined> {
  if (typeof choice === "string") return { family: choice };
  let font: BrandFont | undefined;
  for (const { hash, name, size } of choice.map((id) => fileIn(id, context))) {
    assertFontSize(size, name);
    const measured = await runInWorker(jobs, "readFontFile", [await context.files.pathOf(hash), name], context.signal);
    if (font && font.family !== measured.family)
      throw new Refused(
        invalid(`"${name}" is ${measured.family}, and the files before it are ${font.family}. Give one family.`),
      );
    font = withFontFile(font, hash, measured);
  }
  return font;
}

export async function templateFrom(
  id: string,
  context: ToolContext,
): Promise<{ name: string; brand: Brand; warnings: Warning[] }> {
  const { files, signal, saveAsset } = context;
  const { hash, name, size } = fileIn(id, context);
  if (size > LIMITS.documentBytes) throw new Refused(tooLarge(`A template is at most ${inMiB(LIMITS.documentBytes)}.`));
  const read = await runInWorker(jobs, "readTemplateFile", [await files.pathOf(hash)], signal);
  const savePicture = async (bytes: Uint8Array, as: string): Promise<NonNullable<Brand["logo"]>> => {
    const { hash, width = 1, height = 1 } = await saveAsset(bytes, as);
    return { hash, width, height };
  };
  const layouts: Record<string, unknown> = {};
  for (const [role, layout] of Object.entries(read.layouts))
    layouts[role] = { ...layout, backdrop: await savePicture(layout.backdrop, `layout-${role}.png`) };
  const template = SlideTemplate.parse({ file: (await saveAsset(read.masters, "masters.pptx")).hash, name, layouts });
  const found = Object.entries({ ...read.brand, logo: read.logo && (await savePicture(read.logo, "logo")) });
  return {
    name: name.replace(/\.p[po]t[xm]$/i, ""),
    // What the file lacks stays as the brand had it.
    brand: { ...Object.fromEntries(found.filter(([, value]) => value !== undefined)), template },
    warnings: read.warnings,
  };
}
