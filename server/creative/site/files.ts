import { readFile } from "node:fs/promises";
import { zipSync } from "fflate";
import type { NamedPicture } from "../../../projections/canvas/parts.ts";
import { themeOf } from "../../../projections/render/design/theme.ts";
import { renderPage, SHARED_FILES } from "../../../projections/render/site/page.ts";
import { SCRIPT } from "../../../projections/render/site/script.ts";
import type { SiteSource } from "../../../projections/render/site/site.ts";
import { stylesheetOf } from "../../../projections/render/site/stylesheet.ts";
import { Refused, tooLarge } from "../../../schema/refusal.ts";
import type { Paths } from "../../core/assets/paths.ts";
import { within, withPicture } from "../images/pictures.ts";
import { siteFonts } from "./fonts.ts";

const SIDES = { small: 900, large: 2000 };
const MOST_PICTURES = 500;

interface Draft {
  texts: Map<string, string>;
  /** The pictures that the pages use, by the paths that they will have. */
  pictures: Map<string, { picture: NamedPicture; side: number }>;
}

/** Every address in the site is relative, so that it works from a folder as from a host. */
export function draftSite(site: SiteSource): Draft {
  const pictures: Draft["pictures"] = new Map();
  const addressOf = (picture: NamedPicture, size: keyof typeof SIDES): string => {
    const side = Math.max(picture.width, picture.height) <= SIDES.small ? SIDES.small : SIDES[size];
    const path = `pictures/${picture.hash.slice(0, 16)}-${side}.webp`;
    pictures.set(path, { picture, side });
    return path;
  };
  const texts = new Map(site.pages.map((page) => [page.file, renderPage(site, page, { addressOf })]));
  texts.set(SHARED_FILES.style, stylesheetOf(themeOf(site.style))).set(SHARED_FILES.script, SCRIPT);
  const count = new Set(Array.from(pictures.values(), ({ picture }) => picture.hash)).size;
  if (count > MOST_PICTURES)
    throw new Refused(tooLarge(`A site has at most ${MOST_PICTURES} pictures, and this has ${count}.`));
  return { texts, pictures };
}

/** A file opened from a folder has no header to name its encoding, and a hand-written page may not name it either. */
const marked = (path: string, text: string): string =>
  path.endsWith(".html") && /\P{ASCII}/u.test(text) && !/^[\s\S]{0,500}<meta charset="utf-8"/i.test(text)
    ? `\uFEFF${text}`
    : text;

/** Pictures are encoded anew, which also drops where and when they were taken. */
export async function siteFiles(site: SiteSource, paths: Paths): Promise<Map<string, Uint8Array>> {
  const { texts, pictures } = draftSite(site);
  const files = new Map<string, Uint8Array>(
    Array.from(texts, ([path, text]) => [path, Buffer.from(marked(path, text))]),
  );
  const theme = themeOf(site.style);
  const { fonts, sources } = siteFonts(theme, [...texts.values()].join(), paths);
  files.set(SHARED_FILES.style, Buffer.from(stylesheetOf(theme, fonts)));
  for (const [path, source] of sources) files.set(path, await readFile(source));
  for (const [path, { picture, side }] of pictures) {
    const file = paths[picture.hash] ?? "";
    files.set(
      path,
      await withPicture(file, picture.title, (image) =>
        image.resize(within(side)).webp({ quality: 84, effort: 2 }).toBuffer(),
      ),
    );
  }
  return files;
}

export async function writeSite(site: SiteSource, paths: Paths): Promise<Uint8Array> {
  const entries = Array.from(await siteFiles(site, paths), ([path, bytes]) => [
    path,
    [bytes, { level: path.endsWith(".webp") ? 0 : 6 }],
  ]);
  return zipSync(Object.fromEntries(entries), { mtime: "2000-01-01T12:00" });
}
