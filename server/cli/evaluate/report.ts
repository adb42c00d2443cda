import { spendInDollars } from "../../../projections/values/money.ts";
import type { Result } from "./task.ts";

const share = (part: number, whole: number): string => (whole > 0 ? `${((100 * part) / whole).toFixed(1)}%` : "-");

/** An outage is no failure, and a result that nobody judged is neither resolved nor unresolved. */
function cells(results: Result[]): (string | number)[] {
  const count = (...statuses: Result["status"][]): number =>
    results.filter(({ status }) => statuses.includes(status)).length;
  const [outages, unjudged] = [count("outage"), count("unjudged")];
  const usd = results.reduce((sum, result) => sum + (result.usd ?? 0), 0);
  return [
    share(count("resolved", "unresolved", "unjudged"), results.length - outages),
    unjudged > 0 && count("resolved", "unresolved") === 0
      ? "-"
      : share(count("resolved"), results.length - outages - unjudged),
    spendInDollars({ usd, unpriced: results.filter((result) => result.usd === null).length }),
    outages,
    unjudged,
  ];
}

const COLUMNS = ["PASS", "RESOLVE", "COST", "OUTAGES", "UNJUDGED"];

/** One row for each category, with the models side by side. */
export function reportOf(results: Result[], models: string[]): (string | number)[][] {
  const row = (name: string, within: Result[]) => [
    name,
    new Set(within.map(({ task }) => task)).size,
    ...models.flatMap((model) => cells(within.filter((result) => result.model === model))),
  ];
  const categories = [...new Set(results.map(({ category }) => category))];
  return [
    ["", "", ...models.flatMap((model) => COLUMNS.map((_, index) => (index === 0 ? model : "")))],
    ["CATEGORY", "TASKS", ...models.flatMap(() => COLUMNS)],
    ...categories.map((name) =>
      row(
        name,
        results.filter(({ category }) => category === name),
      ),
    ),
    row("all", results),
  ];
}
