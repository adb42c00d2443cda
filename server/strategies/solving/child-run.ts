import { memberOf } from "../../../projections/canvas/members.ts";
import { isActive } from "../../../projections/canvas/runs.ts";
import { MODEL, type Run } from "../../../schema/run.ts";
import type { ChildRun, ToolContext } from "../../agents/plugins/tool.ts";
import { withDefaults } from "../../agents/settings/settings.ts";

/** Starts a run under this one's grant and budget, once however often the step is resumed, and waits for its end. */
export async function childRun(
  context: ToolContext,
  key: string,
  brief: Omit<ChildRun, "key" | "grant">,
): Promise<Run> {
  const { run, canvas, settings } = context;
  // An outside agent's own grant may ask for no approval, and this run spends the server's keys.
  const asked = memberOf(canvas, run.actor)?.sponsor ? {} : { approve: settings.defaults.approve };
  const grant = brief.driver === MODEL ? withDefaults(settings, { approve: [] }) : asked;
  // A person may have deleted a node since it was chosen. That is for the child to find, and need not end this run.
  const [id = ""] = await context.startRuns(`start ${key}`, [{ ...brief, key, grant, skipsDeletedNodes: true }]);
  return context.until(() => {
    const child = canvas.runs.get(id);
    return child && !isActive(child) && child;
  });
}
