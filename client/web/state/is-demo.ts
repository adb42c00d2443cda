import { DESIGNER } from "../../../schema/demo.ts";
import type { Workspace } from "./workspace.ts";

/** A fork of a demo is its owner's own project. */
export function isDemo({ project: { canvas } }: Workspace): boolean {
  const [first] = canvas.runs.values();
  return first?.driver === DESIGNER && !canvas.project.forkedFrom;
}
