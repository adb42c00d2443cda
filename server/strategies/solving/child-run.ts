import { sha256 } from "../../../events/chain.ts";
import { isActive } from "../../../projections/canvas/runs.ts";
import { deriveNarrowing } from "../../../projections/rules/grants.ts";
import { MODEL, type Run, type RunStarted } from "../../../schema/run.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";
import { withDefaults } from "../../agents/settings/settings.ts";

type Brief = Pick<RunStarted, "name" | "request" | "nodes" | "driver" | "input">;

/** Starts a run under this one's grant and budget, once however often the step is resumed, and waits for its end. */
export async function childRun(context: ToolContext, key: string, brief: Brief): Promise<Run> {
  const { session, run, step, canvas, settings } = context;
  const id = `r${sha256(`${step} ${key}`).slice(0, 16)}`;
  await context.commit(`start ${key}`, (now) => {
    const own = session.projectSession.member();
    // An outside agent's own grant may ask for no approval, and this run spends the server's keys.
    const asked = own.sponsor ? {} : { approve: settings.defaults.approve };
    const grant = deriveNarrowing(now, own, brief.driver === MODEL ? withDefaults(settings, { approve: [] }) : asked);
    const models = { ...settings.roles, ...run.models };
    // A person may have deleted one since it was chosen. That is for the child to find, and need not end this run.
    const nodes = brief.nodes.filter((node) => now.nodes.has(node));
    return [{ type: "run.started", data: { ...brief, id, nodes, models, parent: run.id, role: "editor", grant } }];
  });
  session.services.launch(session.project, id);
  return context.until(() => {
    const child = canvas.runs.get(id);
    return child && !isActive(child) && child;
  });
}
