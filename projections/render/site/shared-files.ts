import { toHtml } from "hast-util-to-html";
import { s } from "hastscript";
import { type SlideFont, themeFamilies } from "../design/font-faces.ts";
import { SHIPPED_FAMILIES, type ShippedFamily } from "../design/fonts.ts";
import { type Theme, themeOf } from "../design/theme.ts";
import { SCRIPT } from "./script.ts";
import { isHtml, partsIn, type SharedFile, type SiteSource } from "./site.ts";
import { layoutSheet, themeSheet } from "./stylesheet.ts";

/** A site's own files of these names apply to each page that is not a whole document. */
export const OWN = {
  style: "style.css",
  script: "site.js",
  head: "head.html",
  header: "header.html",
  footer: "footer.html",
};

export const ownFile = ({ files }: SiteSource, path: string): SharedFile | undefined =>
  files.find((file) => file.path === path);

/** Where a file that the product supplies goes. The site's own file of that name keeps the name. */
export const suppliedPath = (site: SiteSource, name: string): string =>
  ownFile(site, name) ? `default-${name}` : name;

function initialIcon(title: string, { colors }: Theme): string {
  const [initial = ""] = title.trim().toUpperCase();
  const letter = { x: 32, y: 46, textAnchor: "middle", style: "font:700 40px system-ui", fill: colors.background };
  const tile = s("rect", { width: 64, height: 64, rx: 14, fill: colors.accent1 });
  const icon = s(
    "svg",
    { xmlns: "http://www.w3.org/2000/svg", viewBox: "0 0 64 64" },
    tile,
    s("text", letter, initial),
  );
  return toHtml(icon, { space: "svg" });
}

/** The site's own files and those that the product supplies, by path. */
export function sharedFiles(site: SiteSource, fonts: SlideFont[]): Map<string, SharedFile> {
  const theme = themeOf(site.style);
  const supplied = Object.entries({
    "theme.css": themeSheet(theme, fonts),
    [OWN.style]: layoutSheet(theme),
    [OWN.script]: SCRIPT,
    "favicon.svg": initialIcon(site.title, theme),
  }).map(([name, text]) => ({ id: "", path: suppliedPath(site, name), text, pictures: [] }));
  return new Map([...supplied, ...site.files].map((file) => [file.path, file]));
}

/** The HTML, CSS and script that someone wrote for the site. */
export const codeIn = (site: SiteSource): string =>
  [...partsIn(site.pages).filter(({ text }) => isHtml(text)), ...site.files].map(({ text }) => text).join("\n");

/** The shipped typefaces that a site carries: its theme's, and those that its code names. */
export function familiesOf(site: SiteSource): ShippedFamily[] {
  const [code, theme] = [codeIn(site), themeOf(site.style)];
  const uploaded = [theme.headings, theme.body].flatMap(({ family, files }) => (files?.length ? family : []));
  const named = SHIPPED_FAMILIES.filter(
    (family) => !uploaded.includes(family) && new RegExp(`\\b${family}\\b`, "i").test(code),
  );
  return [...new Set([...themeFamilies(theme), ...named])];
}
