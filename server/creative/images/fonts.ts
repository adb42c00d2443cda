import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Renderer } from "takumi-js/node";

/** The fonts ship with the product, so text renders the same on a server that has none. In order of fallback. */
const FAMILIES = [
  { name: "Arimo", from: "@fontsource-variable/arimo", generic: "sans-serif" },
  { name: "Gelasio", from: "@fontsource-variable/gelasio", generic: "serif" },
  { name: "Cousine", from: "@fontsource/cousine", generic: "monospace" },
  { name: "Noto Sans SC", from: "@fontsource-variable/noto-sans-sc", generic: undefined },
  { name: "Noto Emoji", from: "@fontsource-variable/noto-emoji", generic: "emoji" },
] as const;

async function load(): Promise<Renderer> {
  const renderer = new Renderer();
  for (const { name, from, generic } of FAMILIES) {
    const folder = join(dirname(createRequire(import.meta.url).resolve(`${from}/package.json`)), "files");
    for (const file of (await readdir(folder)).filter((file) => file.endsWith(".woff2")).sort()) {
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
