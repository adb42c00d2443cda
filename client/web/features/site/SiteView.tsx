import type { ReactElement } from "react";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { renderPage } from "../../../../projections/render/site/page.ts";
import { filesIn, type SiteSource } from "../../../../projections/render/site/site.ts";
import { whenReady } from "../../../../projections/values/pending.ts";
import { useWorkspace } from "../../state/context.ts";
import { assetUrl } from "../../ui/urls.ts";
import { useLoad } from "../../ui/use-load.ts";
import { fontsFor } from "../styles/fonts.ts";
import { PagePreview } from "./PagePreview.tsx";

/** Beyond this many pictures, the further ones are previewed small. */
const MAX_LARGE_PICTURES = 16;

/** The preview's frame has no way to the network, so its pictures and fonts are handed to it whole. */
async function dataUrlOf(address: string): Promise<string> {
  const reader = new FileReader();
  const response = await fetch(address);
  reader.readAsDataURL(await response.blob());
  return new Promise((resolve) => reader.addEventListener("loadend", () => resolve(`${reader.result}`)));
}

export function SiteView({ site, page: id }: { site: SiteSource; page: string }): ReactElement {
  const { project } = useWorkspace();
  const page = site.pages.find((each) => each.id === id) ?? site.pages[0];
  const theme = themeOf(site.style);
  const fonts = fontsFor(project.id, theme, JSON.stringify(page)).filter(({ family }) =>
    [theme.headings, theme.body].some(({ stack }) => stack.startsWith(`'${family}'`)),
  );
  const pictures = filesIn({ ...site, pages: page ? [page] : [] })
    .filter(({ hash }) => !fonts.some(({ address }) => address.endsWith(hash)))
    .map(({ hash }, index) => [hash, assetUrl(project.id, hash, index < MAX_LARGE_PICTURES ? 1280 : 512)] as const);
  const wanted = [...pictures, ...fonts.map(({ address }) => [address, address] as const)];
  const { value: loaded } = useLoad(
    async () =>
      new Map(
        await Promise.all(
          wanted.map(async ([key, address]) => [key, await dataUrlOf(address).catch(() => "")] as const),
        ),
      ),
    [project, wanted.join()],
  );
  const { value: html, error } = useLoad(async () => {
    const addressOf = ({ hash }: { hash: string }): string => loaded?.get(hash) ?? "";
    const inlined = fonts.map((font) => ({ ...font, address: loaded?.get(font.address) ?? "" }));
    return page && loaded && whenReady(() => renderPage(site, page, { inline: true, fonts: inlined, addressOf }));
  }, [site, page, loaded]);
  if (error) throw error;
  return html ? (
    <PagePreview html={html} title={`Preview of ${page?.title || "the page"}`} />
  ) : (
    <p className="placeholder">Loading its pictures…</p>
  );
}
