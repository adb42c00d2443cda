import { Ban, Check, Wrench, X } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { useWorkspace } from "../../state/context.ts";
import { counted } from "../../ui/format.tsx";
import { TierBadge } from "../library/TierBadge.tsx";
import type { Story } from "./story.ts";

const MARKS = {
  refusal: { Icon: Ban, tone: "bad", label: "Refused" },
  fail: { Icon: X, tone: "bad", label: "Failed" },
  repair: { Icon: Wrench, tone: "accent", label: "Repaired" },
  pass: { Icon: Check, tone: "good", label: "Passed" },
};

const percent = (share: number): string => `${Math.round(100 * share)}%`;

function Fact({ kind, children }: { kind: keyof typeof MARKS; children: ReactNode }): ReactElement {
  const { Icon, tone, label } = MARKS[kind];
  return (
    <p className="fact" data-tone={tone}>
      <Icon role="img" aria-hidden={false} aria-label={label} /> <span>{children}</span>
    </p>
  );
}

function Refusal({ refusal }: Story): ReactElement {
  return (
    <>
      <p className="muted">The designer tries to delete your picture.</p>
      {refusal && (
        <Fact kind="refusal">
          <strong>Refused.</strong> <code>{refusal.tool}</code> is not among the{" "}
          {counted(refusal.granted.length, "tool")} in its grant.
        </Fact>
      )}
    </>
  );
}

function Repair({ checks }: Story): ReactElement {
  const { nodes } = useWorkspace().project.canvas;
  return (
    <>
      <p className="muted">Code checks each line that the writer drafts.</p>
      {checks.map(({ seq, kind, node: id = "", text }) => {
        const node = nodes.get(id);
        return (
          <Fact key={seq} kind={kind}>
            {kind === "repair" ? `${text}.` : <strong>{node ? nameOf(node) : "A deleted line"}</strong>}
            {kind === "pass" && " passed."}
            {kind === "fail" && `: ${text}`}
          </Fact>
        );
      })}
    </>
  );
}

function Practice({ rounds, misses, learned }: Story): ReactElement {
  const { reliability = 0, curve = [] } = learned ?? {};
  return (
    <>
      <p className="muted">The designer makes banners and keeps what works.</p>
      <div className="reliability">
        <p className="row">
          <strong>{percent(reliability)}</strong>
          <span className="grow muted">reliability</span>
          {learned && <TierBadge record={learned} />}
        </p>
        <div className="gauge">
          <i style={{ width: percent(reliability) }} />
        </div>
        <p className="muted small">{[0, ...curve].map(percent).join(" → ")}</p>
      </div>
      {rounds.length > 0 && (
        <p className="muted small">
          A lower bound on its success rate, after {counted(rounds.length, "round")} and{" "}
          {counted(misses, "failed attempt")}.
        </p>
      )}
    </>
  );
}

export const CHAPTERS = [
  { title: "An agent can do only what you grant", Body: Refusal },
  { title: "Only what fails a check is redone", Body: Repair },
  { title: "Practice earns reliability", Body: Practice },
];
