import { shippedFor } from "../../../projections/render/design/fonts.ts";
import type { Theme } from "../../../projections/render/design/theme.ts";
import type { Warning } from "../../../schema/warning.ts";

/** A PPTX names its fonts and does not carry them. This says what its readers will see of those that Office lacks. */
export function fontWarnings({ headings, body }: Theme): Warning[] {
  const fonts = headings.family === body.family ? [headings] : [headings, body];
  return fonts.flatMap(({ family, office, files }): Warning[] => {
    const shipped = shippedFor(family);
    if (!files?.length && (!shipped || shippedFor(office) === shipped) && office !== shipped) return [];
    return office === family
      ? [
          {
            code: "missing-font",
            detail: `PowerPoint shows "${family}" only where it is installed, and a similar font elsewhere. A PDF carries it.`,
          },
        ]
      : [
          {
            code: "approximated",
            detail: `The file has ${office}, which every PowerPoint has, in place of the theme's ${family}. A PDF keeps it.`,
          },
        ];
  });
}
