import { DESIGNER } from "../../../schema/demo.ts";
import type { Workspace } from "./workspace.ts";

/** Whether this is a demo project. A fork of one is not. */
export function isDemo({ project: { canvas } }: Workspace): boolean {
  const [first] = canvas.runs.values();
  return first?.driver === DESIGNER && !canvas.project.forkedFrom;
}
