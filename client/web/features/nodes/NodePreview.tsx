import "./faces.css";
import type { ReactElement } from "react";
import { picturesFor, styleIn } from "../../../../projections/canvas/parts.ts";
import { deckSource } from "../../../../projections/render/deck/deck.ts";
import { ACCENTS, FONTS, themeOf } from "../../../../projections/render/design/theme.ts";
import { siteSource } from "../../../../projections/render/site/site.ts";
import type { Style } from "../../../../schema/theme.ts";
import type { Node } from "../../../sdk/index.ts";
import { assetUrl } from "../../ui/urls.ts";
import { counted } from "../../ui/format.tsx";
import { useWorkspace } from "../../state/context.ts";
import { SiteView } from "../site/SiteView.tsx";
import { laid, SlideView } from "../deck/SlideView.tsx";
import { useSource } from "../../state/use-source.ts";

const MOST_ON_A_CARD = 12;

function Slides({ node }: { node: Node }): ReactElement {
  const { style, slides } = useSource((canvas) => deckSource(canvas, node), node);
  const [first] = slides;
  if (!first) return <p className="unmade">{node.status === "ready" ? "Link slides to this deck" : ""}</p>;
  if (node.kind === "slide") {
    const [problem] = laid(first, style).problems;
    return (
      <>
        <SlideView slide={first} style={style} />
        {problem && <p className="slide-problem">{problem}</p>}
      </>
    );
  }
  return (
    <ol className="deck" aria-label={counted(slides.length, "slide")}>
      {slides.slice(0, MOST_ON_A_CARD).map((slide, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a slide's view has no state
        <li key={index}>
          <SlideView slide={slide} style={style} />
        </li>
      ))}
    </ol>
  );
}

const Page = ({ node }: { node: Node }): ReactElement => (
  <SiteView site={useSource((canvas) => siteSource(canvas, node), node)} page={node.id} />
);

function Album({ node }: { node: Node }): ReactElement {
  const { project } = useWorkspace();
  const pictures = useSource((canvas) => picturesFor(canvas, node.id), node);
  if (pictures.length === 0) return <p className="unmade">Write in this section, or link pictures to it</p>;
  return (
    <div className="album">
      {pictures.slice(0, MOST_ON_A_CARD).map(({ hash, title, names: [id] }) => (
        <img key={id} src={assetUrl(project.id, hash, 128)} alt={title} draggable={false} />
      ))}
    </div>
  );
}

export function Swatch({ style, name }: { style: Style; name: string }): ReactElement {
  const { colors, headings } = themeOf(style);
  return (
    <span className="swatch" style={{ background: colors.background, color: colors.ink }}>
      <strong style={{ fontFamily: FONTS[headings].stack, fontWeight: headings === "serif" ? 400 : 700 }}>
        {name}
      </strong>
      <span>
        {ACCENTS.map((paint) => (
          <i key={paint} style={{ background: colors[paint] }} />
        ))}
      </span>
    </span>
  );
}

/** How a slide, a deck, a page, a section or a style draws on its card. */
export function Face({ node }: { node: Node }): ReactElement {
  if (node.kind === "text" && !node.params?.style) return <Album node={node} />;
  if (node.kind === "text") return <Swatch style={styleIn(node)} name={node.title || node.text} />;
  return node.kind === "page" ? <Page node={node} /> : <Slides node={node} />;
}
