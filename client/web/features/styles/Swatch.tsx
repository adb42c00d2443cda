import "./styles.css";
import type { ReactElement } from "react";
import { ACCENTS, FONTS, themeOf } from "../../../../projections/render/design/theme.ts";
import type { Style } from "../../../../schema/theme.ts";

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
