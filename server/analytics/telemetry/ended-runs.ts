import { isActive } from "../../../projections/canvas/runs.ts";
import type { Run } from "../../../schema/run.ts";
import type { Stored } from "../../core/bridge/room.ts";

/** The runs that a commit ended. Some have no event of their own for it, such as a subagent whose parent stops. */
export function endedRuns({ before, after }: Stored): Run[] {
  return [...after.runs.touched()].flatMap((id) => {
    const [was, run] = [before.runs.get(id), after.runs.get(id)];
    return run && !isActive(run) && (!was || isActive(was)) ? run : [];
  });
}
