import { useRef } from "react";
import { attempt } from "./notices.tsx";

/** `attempt`, for work that must not start again while it is under way, such as a run that costs money. */
export function useAttempt(): (work: () => Promise<unknown>) => Promise<void> {
  const busy = useRef(false);
  return async (work) => {
    if (busy.current) return;
    busy.current = true;
    await attempt(work);
    busy.current = false;
  };
}
