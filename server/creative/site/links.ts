import { selectAll } from "hast-util-select";
import { figureWarning } from "../../../projections/render/design/figure-warning.ts";
import type { SiteSource } from "../../../projections/render/site/site.ts";
import type { Warning } from "../../../schema/warning.ts";
import type { NodeProblem } from "../../agents/plugins/extensions.ts";
import { parseHtml } from "../documents/html.ts";
import { draftSite } from "./files.ts";

const FOLDER = "file:///site/";

/** Reads the pages as they will be exported. Links to other sites are not followed. */
export function brokenLinks(site: SiteSource): NodeProblem[] {
  const { texts, pictures } = draftSite(site);
  const pages = site.pages.map(({ id, file }) => ({ id, file, tree: parseHtml(texts.get(file) ?? "") }));
  const anchors = new Map(
    pages.map(({ file, tree }) => [
      file,
      selectAll("[id], a[name]", tree).map(({ properties }) => `#${properties.id ?? properties.name}`),
    ]),
  );

  function faultOf(address: string, from: string, isLoaded: boolean): string | undefined {
    const url = URL.parse(address, FOLDER + from);
    if (!url) return `"${address}" is not an address.`;
    if (url.host) return isLoaded ? `"${address}" is loaded from the web, so it will be missing offline.` : undefined;
    if (url.protocol !== "file:") return undefined;
    const path = `file://${url.pathname}`.replace(FOLDER, "");
    if (!texts.has(path) && !pictures.has(path)) return `"${address}" leads to no page or picture of the site.`;
    const exists =
      ["", "#top"].includes(url.hash) || anchors.get(path)?.some((anchor) => new URL(anchor, url).hash === url.hash);
    return exists ? undefined : `"${address}" leads to no section of ${path}.`;
  }

  return pages.flatMap(({ id, file, tree }) => {
    const problems = selectAll("[href], [src], [data-problem], style", tree).flatMap(
      ({ tagName, properties, children: [css] }) => {
        if (properties.dataProblem) return `${properties.dataProblem}`;
        if (tagName !== "style") return faultOf(`${properties.src ?? properties.href}`, file, tagName !== "a") ?? [];
        const loaded = css?.type === "text" ? [...css.value.matchAll(/url\(["']?([^"')#][^"')]*)/g)] : [];
        return loaded.flatMap(([, address = ""]) => faultOf(address, file, true) ?? []);
      },
    );
    return [...new Set(problems)].map((problem) => ({ node: id, problem }));
  });
}

/** What the pages could not draw as it was written: formulas, charts, diagrams and pictures. */
export function siteWarnings(site: SiteSource): Warning[] {
  const { texts } = draftSite(site);
  return site.pages.flatMap(({ id, file }) =>
    selectAll("[data-problem]", parseHtml(texts.get(file) ?? "")).map(({ properties }) => ({
      ...figureWarning(`${properties.dataProblem}`),
      node: id,
    })),
  );
}
