import type { PointerEvent as ReactPointerEvent } from "react";
import { boundsOf, encloses, overlaps } from "../../../../projections/values/geometry.ts";
import type { Workspace } from "../../state/workspace.ts";

/** Selects what a box touches as it is drawn, and a group once the box holds all of it. Shift adds to the selection. */
export function drawMarquee(workspace: Workspace, down: ReactPointerEvent): void {
  const { camera } = workspace;
  const start = { ...camera.toCanvas(down), width: 0, height: 0 };
  const kept = down.shiftKey ? [...workspace.state.selection] : [];
  const gesture = new AbortController();
  workspace.select(kept);
  const stretch = (event: PointerEvent): void => {
    const marquee = boundsOf([start, { ...camera.toCanvas(event), width: 0, height: 0 }]);
    const caught = [...workspace.state.canvas.nodes.values()].filter((node) =>
      node.kind === "group" ? encloses(marquee, node) : overlaps(marquee, node),
    );
    workspace.set({ marquee, selection: new Set([...kept, ...caught.map(({ id }) => id)]) });
  };
  const end = (): void => {
    gesture.abort();
    workspace.set({ marquee: undefined });
  };
  addEventListener("pointermove", stretch, gesture);
  addEventListener("pointerup", end, gesture);
  addEventListener("pointercancel", end, gesture);
}
