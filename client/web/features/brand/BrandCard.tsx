import "./brand.css";
import type { ReactElement } from "react";
import { readBrand } from "../../../../projections/canvas/brand.ts";
import { ACCENTS, themeOf } from "../../../../projections/render/design/theme.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { useSource } from "../../state/use-source.ts";
import { assetUrl } from "../../ui/urls.ts";
import { showFonts } from "../styles/fonts.ts";

/** A brand on its card: its name in its own type, its logo, fonts, voice, template and colours. */
export function BrandCard({ node }: { node: Node }): ReactElement {
  const { project } = useWorkspace();
  const brand = useSource((canvas) => readBrand(canvas, node).brand, node);
  const theme = themeOf({ brand });
  const { colors, headings, body, boldHeadings, brandColor } = theme;
  showFonts(project.id, theme);
  return (
    <div className="brand-card" style={{ background: colors.background, color: colors.ink, fontFamily: body.stack }}>
      <header>
        <strong style={{ fontFamily: headings.stack, fontWeight: boldHeadings ? 700 : 400 }}>
          {node.title || "Brand"}
        </strong>
        {brand.logo && <img src={assetUrl(project.id, brand.logo.hash, 512)} alt="Logo" draggable={false} />}
      </header>
      <small style={{ color: colors.muted }}>{[...new Set([headings.family, body.family])].join(" · ")}</small>
      <p>{node.text.slice(0, 400)}</p>
      {brand.template && (
        <div className="brand-layouts">
          {(["cover", "section", "content"] as const).map((role) => (
            <img
              key={role}
              src={assetUrl(project.id, brand.template?.layouts[role].backdrop.hash ?? "", 512)}
              alt={`The template's ${role} layout`}
              draggable={false}
            />
          ))}
        </div>
      )}
      <footer>
        {ACCENTS.map((paint) => (
          <i key={paint} style={{ background: paint === "accent1" ? brandColor : colors[paint] }} />
        ))}
      </footer>
    </div>
  );
}
