import type { ReactElement } from "react";
import { renderPage } from "../../../../projections/render/site/page.ts";
import { picturesIn, type SiteSource } from "../../../../projections/render/site/site.ts";
import { whenReady } from "../../../../projections/values/pending.ts";
import { useWorkspace } from "../../state/context.ts";
import { assetUrl } from "../../ui/urls.ts";
import { useLoad } from "../../ui/use-load.ts";
import { PagePreview } from "./PagePreview.tsx";

/** Beyond this many pictures, the further ones are previewed small. */
const MAX_LARGE_PICTURES = 16;

/** The preview's frame has no way to the network, so its pictures are handed to it whole. */
async function dataUrlOf(address: string): Promise<string> {
  const reader = new FileReader();
  const response = await fetch(address);
  reader.readAsDataURL(await response.blob());
  return new Promise((resolve) => reader.addEventListener("loadend", () => resolve(`${reader.result}`)));
}

export function SiteView({ site, page: id }: { site: SiteSource; page: string }): ReactElement {
  const { project } = useWorkspace();
  const page = site.pages.find((each) => each.id === id) ?? site.pages[0];
  const hashes = picturesIn(page ? [page] : []).map(({ hash }) => hash);
  const { value: addresses } = useLoad(async () => {
    const urls = hashes.map((hash, index) =>
      dataUrlOf(assetUrl(project.id, hash, index < MAX_LARGE_PICTURES ? 1280 : 512)).catch(() => ""),
    );
    return new Map((await Promise.all(urls)).map((url, index) => [hashes[index], url]));
  }, [project, hashes.join()]);
  const { value: html, error } = useLoad(async () => {
    const addressOf = ({ hash }: { hash: string }): string => addresses?.get(hash) ?? "";
    return page && addresses && whenReady(() => renderPage(site, page, { inline: true, addressOf }));
  }, [site, page, addresses]);
  if (error) throw error;
  return html ? (
    <PagePreview html={html} title={`Preview of ${page?.title || "the page"}`} />
  ) : (
    <p className="placeholder">Loading its pictures…</p>
  );
}
