import "./styles.css";
import type { ReactElement } from "react";
import type { BrandedStyle } from "../../../../projections/canvas/brand.ts";
import { ACCENTS, themeOf } from "../../../../projections/render/design/theme.ts";
import { useWorkspace } from "../../state/context.ts";
import { showFonts } from "./fonts.ts";

export function Swatch({ style, name }: { style: BrandedStyle; name: string }): ReactElement {
  const theme = themeOf(style);
  const { colors, headings, boldHeadings, brandColor } = theme;
  showFonts(useWorkspace().project.id, theme);
  return (
    <span className="swatch" style={{ background: colors.background, color: colors.ink }}>
      <strong style={{ fontFamily: headings.stack, fontWeight: boldHeadings ? 700 : 400 }}>{name}</strong>
      <span>
        {ACCENTS.map((paint) => (
          <i key={paint} style={{ background: paint === "accent1" ? brandColor : colors[paint] }} />
        ))}
      </span>
    </span>
  );
}
