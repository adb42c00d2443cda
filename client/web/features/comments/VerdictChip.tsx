import { Check, PencilLine } from "lucide-react";
import type { ReactElement } from "react";
import type { GuestVerdict } from "../../../../schema/comment.ts";

export function VerdictChip({ verdict, guest }: { verdict: GuestVerdict; guest?: string }): ReactElement {
  const isApproved = verdict === "approved";
  const words = isApproved ? "Approved" : "Changes asked for";
  return (
    <span className="chip" data-tone={isApproved ? "good" : "warn"}>
      {isApproved ? <Check /> : <PencilLine />}{" "}
      <span className="clipped">{guest ? `${words} by ${guest}` : words}</span>
    </span>
  );
}
