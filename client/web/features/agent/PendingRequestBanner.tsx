import type { ReactElement } from "react";
import type { Run } from "../../../sdk/index.ts";
import { PendingRequest } from "./PendingRequest.tsx";

/** A run's question or request for approval, on the canvas, for whoever has the agent's panel closed. */
export default function PendingRequestBanner({ run }: { run: Run }): ReactElement {
  return (
    <div className="pending-request-banner" role="alert">
      <PendingRequest run={run} />
    </div>
  );
}
