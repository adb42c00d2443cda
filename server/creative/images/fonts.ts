import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Renderer } from "takumi-js/node";
import type { Font } from "../../../projections/render/design/fonts.ts";
import type { Paths } from "../../core/assets/paths.ts";
import { resolveFont, TYPEFACES } from "./typefaces.ts";

const GENERIC: Record<string, "sans-serif" | "serif" | "monospace" | "emoji"> = {
  Arimo: "sans-serif",
  Gelasio: "serif",
  Cousine: "monospace",
  "Noto Emoji": "emoji",
};

/** In order of fallback. */
const FAMILIES = Object.entries({ ...TYPEFACES, "Noto Emoji": { from: "@fontsource-variable/noto-emoji" } });

async function load(): Promise<Renderer> {
  const renderer = new Renderer();
  for (const [name, { from }] of FAMILIES) {
    const generic = GENERIC[name];
    const folder = join(dirname(resolveFont(`${from}/package.json`)), "files");
    for (const file of (await readdir(folder)).filter((file) => /-(?:wght|400|700)-\w+\.woff2$/.test(file)).sort()) {
      // Each font comes in slices by script. SVG text finds a family only by its exact name, which the Latin slice bears.
      const isLatin = /-latin-(?!ext)/.test(file);
      if (!isLatin && !/(wght|400)-normal/.test(file)) continue;
      const data = await readFile(join(folder, file));
      await renderer.registerFont(isLatin ? { name, generic, data } : { name: file, subsetOf: `${name} slices`, data });
    }
  }
  return renderer;
}

let loaded: Promise<Renderer> | undefined;

export function renderer(): Promise<Renderer> {
  loaded ??= load();
  return loaded;
}

const registered = new Set<string>();

/** Registers an uploaded font. All projects share the renderer, so it is named by its files and not by its family. */
export async function drawable(font: Font, paths: Paths): Promise<Font> {
  if (!font.files?.length) return font;
  const name = `font-${font.files.map(({ hash }) => hash.slice(0, 24)).join("-")}`;
  for (const { hash } of registered.has(name) ? [] : font.files)
    await (await renderer()).registerFont({ name, data: await readFile(paths[hash] ?? "") });
  registered.add(name);
  return { ...font, stack: `${name}, ${font.stack}` };
}
