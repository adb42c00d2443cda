import type { ReactElement } from "react";
import { styleIn } from "../../../../projections/canvas/parts.ts";
import type { Node } from "../../../sdk/index.ts";
import { DeckPreview } from "../deck/DeckPreview.tsx";
import { SectionPictures, SitePreview } from "../site/SitePreview.tsx";
import { Swatch } from "../styles/Swatch.tsx";

/** How a slide, a deck, a page, a section or a style draws on its card. */
export function NodePreview({ node }: { node: Node }): ReactElement {
  if (node.kind === "text" && !node.params?.style) return <SectionPictures node={node} />;
  if (node.kind === "text") return <Swatch style={styleIn(node)} name={node.title || node.text} />;
  return node.kind === "page" ? <SitePreview node={node} /> : <DeckPreview node={node} />;
}
