import "./styles.css";
import type { ReactElement } from "react";
import type { BrandedStyle } from "../../../../projections/canvas/brand.ts";
import { ACCENTS, themeOf } from "../../../../projections/render/design/theme.ts";

export function Swatch({ style, name }: { style: BrandedStyle; name: string }): ReactElement {
  const { colors, headings, boldHeadings } = themeOf(style);
  return (
    <span className="swatch" style={{ background: colors.background, color: colors.ink }}>
      <strong style={{ fontFamily: headings.stack, fontWeight: boldHeadings ? 700 : 400 }}>{name}</strong>
      <span>
        {ACCENTS.map((paint) => (
          <i key={paint} style={{ background: colors[paint] }} />
        ))}
      </span>
    </span>
  );
}
