import { letterAt } from "../../../../projections/render/design/chart-table.ts";
import type { ChartData } from "../../../../projections/render/design/shapes.ts";
import { OFFICE, Package } from "./package.ts";
import { RELATIONSHIPS, SCHEMAS, xml } from "./xml.ts";

const SPREADSHEET = `${SCHEMAS}/spreadsheetml/2006/main`;

/** The workbook that "Edit data" opens. Names are stored as strings, so one that begins with `=` is no formula. */
export function workbookOf({ type, subject, categories, series }: ChartData): Uint8Array {
  const table = [
    [subject, ...series.map(({ name }) => name)],
    ...categories.map((name, row) => [
      type === "scatter" ? Number(name) : name,
      ...series.map(({ values }) => values[row] ?? null),
    ]),
  ];
  const rows = table.map((values, row) => {
    const cells = values.map((value, column) => {
      const at = `${letterAt(column)}${row + 1}`;
      if (typeof value === "string") return xml`<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
      return value !== null && xml`<c r="${at}"><v>${value}</v></c>`;
    });
    return xml`<row r="${row + 1}">${cells}</row>`;
  });
  const file = new Package();
  const book = "xl/workbook.xml";
  const sheet = "xl/worksheets/sheet1.xml";
  file.relate("", "officeDocument", book);
  file.put(
    sheet,
    `${OFFICE}.spreadsheetml.worksheet+xml`,
    xml`<worksheet xmlns="${SPREADSHEET}"><sheetData>${rows}</sheetData></worksheet>`,
  );
  file.put(
    book,
    `${OFFICE}.spreadsheetml.sheet.main+xml`,
    xml`<workbook xmlns="${SPREADSHEET}" xmlns:r="${RELATIONSHIPS}"><sheets><sheet name="Sheet1" sheetId="1" r:id="${file.relate(book, "worksheet", sheet)}"/></sheets></workbook>`,
  );
  return file.zip();
}
