import { applyToQuality, emptyQualityFold } from "../../projections/trajectories/quality/fold.ts";
import { LIMITS } from "../../schema/limits.ts";
import type { Insights, RunInsight } from "../../schema/process.ts";
import { isVisible, pagesIn, type Scope } from "./rows/scan.ts";

const CALLS = 200;

async function latestIn(scope: Scope): Promise<RunInsight[]> {
  const quality = emptyQualityFold(scope.project, CALLS);
  for await (const page of pagesIn(scope)) {
    for (const event of page) applyToQuality(quality, event);
    // One more than the limit stays, to show that there are more.
    for (const id of [...quality.all.keys()].slice(0, -LIMITS.insightRuns - 1)) quality.all.delete(id);
  }
  const visible = [...quality.all.values()].filter(({ summary }) => isVisible(scope.reader, summary));
  return visible.map(({ summary, calls }) => ({ ...summary, calls })).reverse();
}

/** The latest runs. The projects come most recently changed first, so the older ones need not be read at all. */
export async function insightsIn(scopes: AsyncIterable<Scope & { updatedAt: string }>): Promise<Insights> {
  let runs: RunInsight[] = [];
  for await (const scope of scopes) {
    if (scope.updatedAt < (runs[LIMITS.insightRuns]?.at ?? "")) break;
    runs = [...runs, ...(await latestIn(scope))].sort((a, b) => b.at.localeCompare(a.at));
    runs.length = Math.min(runs.length, LIMITS.insightRuns + 1);
  }
  return { runs: runs.slice(0, LIMITS.insightRuns), more: runs.length > LIMITS.insightRuns };
}
