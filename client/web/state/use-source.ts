import { useMemo, useRef } from "react";
import { sharingWith } from "../../../projections/values/equality.ts";
import type { Canvas } from "../../sdk/index.ts";
import { useWatch } from "./context.ts";

/** Reads plain data from the canvas, and keeps each object in it until its data changes, to avoid repeating layout. */
export function useSource<Source>(read: (canvas: Canvas) => Source, key: unknown): Source {
  const last = useRef<{ revision: number; key: unknown; json: string }>(undefined);
  const json = useWatch(({ canvas, revision }) => {
    if (last.current?.revision !== revision || last.current.key !== key)
      last.current = { revision, key, json: JSON.stringify(read(canvas)) };
    return last.current.json;
  });
  const source = useRef<Source>(undefined);
  return useMemo(() => {
    source.current = sharingWith<Source>(source.current, JSON.parse(json));
    return source.current;
  }, [json]);
}
