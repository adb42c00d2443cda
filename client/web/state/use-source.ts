import { useMemo, useRef } from "react";
import type { Canvas } from "../../sdk/index.ts";
import { useWatch } from "./context.ts";

/** Reads plain data from the canvas, and returns the same object until the data changes, to avoid repeating layout. */
export function useSource<Source>(read: (canvas: Canvas) => Source, key: unknown): Source {
  const last = useRef<{ revision: number; key: unknown; json: string }>(undefined);
  const json = useWatch(({ canvas, revision }) => {
    if (last.current?.revision !== revision || last.current.key !== key)
      last.current = { revision, key, json: JSON.stringify(read(canvas)) };
    return last.current.json;
  });
  return useMemo(() => JSON.parse(json), [json]);
}
