import { type Cell, type CellValue, formatValue, readXlsx } from "hucre";
import { wordOf } from "../../../projections/render/design/prose.ts";
import { invalid, messageOf, Refused } from "../../../schema/refusal.ts";
import { assertZipSize } from "./zip-size.ts";

/** Reads an XLSX file's cells as text. A number keeps all its digits, a point for decimals, and its percent or currency sign. */

export interface Worksheet {
  name: string;
  isHidden: boolean;
  /** Without the empty ones. A formula gives its last result. */
  rows: string[][];
}

/** The first bytes of Excel's old format, and of any workbook with a password. */
const COMPOUND_FILE = Buffer.from("d0cf11e0", "hex");
const UNIX_EPOCH_IN_DAYS = 25_569;

function numberText(value: number, format: string): string {
  const [positive = ""] = format.split(";");
  const exact = (number: number): number => Number(number.toPrecision(15));
  if (positive.replace(/"[^"]*"|\\./g, "").includes("%")) return `${exact(value * 100)}%`;
  // In a format, `[$€-407]` is a euro sign and `[$-407]` only a language.
  const [currency = ""] =
    positive
      .replace(/\[\$([^\]-]*)[^\]]*\]/g, "$1")
      .replace(/_./g, "")
      .match(/\p{Sc}/u) ?? [];
  return `${value < 0 ? "-" : ""}${currency}${exact(Math.abs(value))}`;
}

/** A date with a day is written year first, since Excel's own order depends on who opens the file. */
function dateText(date: Date, format: string): string {
  const bare = format.replace(/"[^"]*"|\[[^\]]*\]/g, "");
  if (bare && !(/d/i.test(bare) && /y/i.test(bare)))
    return formatValue(date.getTime() / 86_400_000 + UNIX_EPOCH_IN_DAYS, format);
  return date
    .toISOString()
    .replace(/T00:00:00.000Z|(?::00)?\.\d+Z/, "")
    .replace("T", " ");
}

function runText({ text, font }: NonNullable<Cell["richText"]>[number]): string {
  const script = ({ superscript: "super", subscript: "sub" } as const)[font?.vertAlign as string];
  return wordOf({ text, script });
}

function cellText(value: CellValue, cell: Cell | undefined): string {
  const format = cell?.style?.numFmt ?? "";
  if (typeof value === "number") return numberText(value, format);
  if (value instanceof Date) return dateText(value, format);
  if (cell?.richText) return cell.richText.map(runText).join("").trim();
  // A formula that no spreadsheet has calculated has no result.
  return `${value ?? (cell?.formula ? `=${cell.formula}` : "")}`.trim();
}

export async function readWorkbook(bytes: Uint8Array, name = "The file"): Promise<Worksheet[]> {
  if (COMPOUND_FILE.equals(bytes.subarray(0, COMPOUND_FILE.length)))
    throw new Refused(
      invalid(`"${name}" is protected by a password, or in Excel's old format. Save it as a plain XLSX.`),
    );
  try {
    assertZipSize(bytes);
    const { sheets } = await readXlsx(bytes, { readStyles: true });
    return sheets.map(({ name, hidden, veryHidden, rows, cells }) => ({
      name,
      isHidden: Boolean(hidden || veryHidden),
      rows: rows
        .map((values, row) => values.map((value, column) => cellText(value, cells?.get(`${row},${column}`))))
        .filter((row) => row.some(Boolean)),
    }));
  } catch (error) {
    if (error instanceof Refused) throw error;
    throw new Refused(invalid(`"${name}" cannot be read as XLSX (${messageOf(error)}).`));
  }
}
