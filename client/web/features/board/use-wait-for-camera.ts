import { useEffect, useState } from "react";
import { useWorkspace } from "../../state/context.ts";

const REST_MS = 120;

/** True from when `wanted` is set until the camera first stops moving. */
export function useWaitForCamera(wanted: boolean): boolean {
  const { camera } = useWorkspace();
  const [rested, setRested] = useState(false);
  const waits = wanted && !rested;
  useEffect(() => {
    if (!waits) return undefined;
    let former = camera.view;
    const timer = setInterval(() => {
      setRested(camera.view === former);
      former = camera.view;
    }, REST_MS);
    return () => clearInterval(timer);
  }, [camera, waits]);
  return waits;
}
