import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { Option } from "commander";

/** Shows control characters as escapes, so that users' text cannot send commands to the terminal. */
export const printable = (text: string): string =>
  text.replace(/\p{Cc}/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** One line of JSON. `JSON.stringify` leaves some control characters alone, and their escapes are valid JSON too. */
export const printJson = (value: unknown): void => console.log(printable(JSON.stringify(value)));

/** Every column but the last is padded. */
export function printTable(rows: (string | number)[][]): void {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  for (const row of cells)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    );
}

export const jsonOption = (): Option => new Option("--json", "print one JSON object per line");

export function printList<Item>(
  items: Item[],
  json: boolean,
  header: string[],
  row: (item: Item) => (string | number)[],
): void {
  if (json) items.forEach(printJson);
  else printTable([header, ...items.map(row)]);
}

export function refuseBinaryOnTerminal(output: string | undefined): void {
  if (!output && process.stdout.isTTY) throw new Error("This is a binary file. Name one with -o, or pipe it.");
}

export async function save({ body }: Response, file: string | undefined): Promise<void> {
  await pipeline(body ?? [], file ? createWriteStream(file) : process.stdout);
}

export const isUnreachable = (error: unknown): boolean =>
  error instanceof TypeError && error.message === "fetch failed";
