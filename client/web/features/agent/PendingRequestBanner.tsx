import type { ReactElement } from "react";
import type { Run } from "../../../sdk/index.ts";
import { Waiting } from "./PendingRequest.tsx";

/** A run's question or request for approval, on the canvas, for whoever has the agent's panel closed. */
export default function Summons({ run }: { run: Run }): ReactElement {
  return (
    <div className="summons" role="alert">
      <Waiting run={run} />
    </div>
  );
}
