import { useEffect, useState } from "react";
import { useWorkspace } from "../../state/context.ts";

const REST_MS = 120;

/** True from when it is `wanted` until the camera has first come to rest. */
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
