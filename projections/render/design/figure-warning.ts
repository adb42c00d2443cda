import type { Warning } from "../../../schema/warning.ts";

/** The warning for one of a chart's or a diagram's problems. */
export const figureWarning = (detail: string): Warning => ({
  code: detail.includes(" left out") ? "dropped" : "approximated",
  detail,
});
