import { fittedWarnings } from "../../../projections/values/warnings.ts";
import { WARNINGS_HEADER, type Warning } from "../../../schema/warning.ts";

/** Proxies commonly allow 4 KiB for all of a response's headers. */
const LONGEST_HEADER = 2_500;

const asAscii = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** As many warnings as fit in a header. */
export function warningsHeader(warnings: Warning[], most = 30): Record<string, string> {
  if (warnings.length === 0) return {};
  const header = asAscii(fittedWarnings(warnings, most));
  return header.length > LONGEST_HEADER && most > 1
    ? warningsHeader(warnings, most - 1)
    : { [WARNINGS_HEADER]: header };
}
