import { useEffect, useState } from "react";
import { boundsOf } from "../../../../projections/values/geometry.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";

/**
 * Keeps in view the nodes that were made from event `since` on, until the person touches the canvas. Then it returns a
 * way to take that up again.
 */
export function useFollowWork(since: number): (() => void) | undefined {
  const { camera } = useWorkspace();
  const [free, setFree] = useState(false);
  const { x, y, width, height } = useWatch(({ canvas }) =>
    boundsOf([...canvas.nodes.values()].filter(({ provenance }) => provenance.seq >= since)),
  );
  useEffect(() => {
    if (!free && width > 0) camera.fit({ x, y, width, height });
  }, [camera, free, x, y, width, height]);
  useEffect(() => {
    const listening = new AbortController();
    const release = ({ target }: Event): void => {
      if (target instanceof Element && target.closest(".board, .navigator")) setFree(true);
    };
    for (const type of ["pointerdown", "wheel"])
      addEventListener(type, release, { capture: true, passive: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  return free ? () => setFree(false) : undefined;
}
