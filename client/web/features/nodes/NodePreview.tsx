import type { ReactElement } from "react";
import { isBrand, styleIn } from "../../../../projections/canvas/parts.ts";
import type { Node } from "../../../sdk/index.ts";
import { BrandCard } from "../brand/BrandCard.tsx";
import { DeckPreview } from "../deck/DeckPreview.tsx";
import { SectionPictures, SitePreview } from "../site/SitePreview.tsx";
import { Swatch } from "../styles/Swatch.tsx";

/** How a slide, a deck, a page, a section, a style or a brand draws on its card. */
export function NodePreview({ node }: { node: Node }): ReactElement {
  if (isBrand(node)) return <BrandCard node={node} />;
  if (node.kind === "text" && !node.params?.style) return <SectionPictures node={node} />;
  if (node.kind === "text") return <Swatch style={styleIn(node)} name={node.title || node.text} />;
  return node.kind === "page" ? <SitePreview node={node} /> : <DeckPreview node={node} />;
}
