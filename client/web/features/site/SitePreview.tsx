import "./site.css";
import type { ReactElement } from "react";
import { picturesFor } from "../../../../projections/canvas/parts.ts";
import { siteSource } from "../../../../projections/render/site/site.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { useSource } from "../../state/use-source.ts";
import { assetUrl } from "../../ui/urls.ts";
import { SiteView } from "./SiteView.tsx";

const MAX_ON_A_CARD = 12;

export const SitePreview = ({ node }: { node: Node }): ReactElement => (
  <div className="page-preview">
    <SiteView site={useSource((canvas) => siteSource(canvas, node), node)} page={node.id} />
  </div>
);

/** A section that has pictures and no text. */
export function SectionPictures({ node }: { node: Node }): ReactElement {
  const { project } = useWorkspace();
  const pictures = useSource((canvas) => picturesFor(canvas, node.id), node);
  if (pictures.length === 0) return <p className="placeholder">Write in this section, or link pictures to it</p>;
  return (
    <div className="section-pictures">
      {pictures.slice(0, MAX_ON_A_CARD).map(({ hash, title, names: [id] }) => (
        <img key={id} src={assetUrl(project.id, hash, 128)} alt={title} draggable={false} />
      ))}
    </div>
  );
}
