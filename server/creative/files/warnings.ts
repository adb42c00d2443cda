import { clip } from "../../../projections/values/excerpt.ts";
import { WARNINGS_HEADER, type Warning } from "../../../schema/warning.ts";

/** Proxies commonly allow 4 KiB for all of a response's headers. */
const LONGEST_HEADER = 2_500;

const asAscii = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** As many warnings as fit, those of lost content first, and then one that counts the rest. */
export function warningsHeader(warnings: Warning[]): Record<string, string> {
  const isLoss = ({ code }: Warning): number =>
    Number(code === "failed" || code === "dropped" || code === "missing-file");
  const kept: Warning[] = [];
  for (const warning of warnings.toSorted((a, b) => isLoss(b) - isLoss(a))) {
    const short = { ...warning, message: clip(warning.message, 300) };
    if (asAscii([...kept, short]).length > LONGEST_HEADER) {
      kept.push({
        code: warning.code,
        message: `There are ${warnings.length - kept.length} more warnings. The tool verify lists them.`,
      });
      break;
    }
    kept.push(short);
  }
  return kept.length > 0 ? { [WARNINGS_HEADER]: asAscii(kept) } : {};
}
