import type { Warning } from "../../../schema/warning.ts";

/** The warning for a problem with a picture, a formula, a chart or a diagram. */
export const figureWarning = (detail: string): Warning => ({
  code: detail.startsWith("No picture") ? "missing-file" : detail.includes(" left out") ? "dropped" : "approximated",
  detail,
});
