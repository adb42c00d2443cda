import { Circle, CircleCheck, CircleDot, CircleMinus, LoaderCircle, Route, Square, Undo2 } from "lucide-react";
import type { ReactElement } from "react";
import { familyOf, isActive, statusOf } from "../../../../projections/canvas/runs.ts";
import type { Run } from "../../../sdk/index.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { undoRun } from "../../state/undo.ts";
import { Avatar } from "../../ui/Avatar.tsx";
import { Button } from "../../ui/Button.tsx";
import { attempt } from "../../ui/notices.tsx";
import { Markdown } from "../nodes/Markdown.tsx";
import { NodeChips } from "./NodeChips.tsx";
import { PendingRequest } from "./PendingRequest.tsx";
import { formatSpend } from "./spend.ts";
import { Warnings } from "./Warnings.tsx";

const PLAN_ICONS = { open: Circle, doing: CircleDot, done: CircleCheck, dropped: CircleMinus };

const STATUSES: Record<Run["status"], { word: string; tone?: string }> = {
  running: { word: "Working", tone: "accent" },
  waiting: { word: "Waiting", tone: "warn" },
  succeeded: { word: "Finished", tone: "good" },
  failed: { word: "Failed", tone: "bad" },
  cancelled: { word: "Stopped" },
};

function Status({ status }: Pick<Run, "status">): ReactElement {
  return (
    <span className="chip" data-tone={STATUSES[status].tone}>
      {status === "running" && <LoaderCircle className="spin" />} {STATUSES[status].word}
    </span>
  );
}

function UserMessage({ actor, text }: { actor: string; text: string }): ReactElement {
  return (
    <div className="row user-message">
      <p dir="auto">{text}</p>
      <Avatar person={useWorkspace().person(actor)} />
    </div>
  );
}

/** The reply that the model is still writing. */
function StreamingReply({ run }: { run: Run }): ReactElement | undefined {
  const text = useWatch(
    ({ peers }) => peers.find((peer) => peer.user.actor === run.actor && peer.run?.id === run.id)?.run?.text,
  );
  // The finished reply arrives as an event a moment before the unfinished one is withdrawn.
  return text && !run.messages.at(-1)?.text.startsWith(text.trim()) ? <Markdown text={text} /> : undefined;
}

const activityOf = ({ step, activity }: Run): string => (step?.tool ? `Using ${step.tool}` : (activity ?? "Thinking"));

/** One run: its request, plan, messages, subagents, outputs and spend. */
export function RunCard({ id }: { id: string }): ReactElement | undefined {
  const workspace = useWorkspace();
  const { project } = workspace;
  const [run, ...helpers] = useWatch(() => familyOf(project.canvas, id));
  const mayStop = useWatch(() => workspace.hasPermission("run.stopped"));
  const hasNodesLeft = useWatch(({ canvas }) =>
    run?.outputs.some((output) => canvas.nodes.get(output)?.provenance.run === id),
  );
  if (!run) return undefined;
  const { request, by, nodes, plan, messages, question, outputs, reason, spent, undone } = run;
  const active = isActive(run);
  return (
    <article className="stack run" aria-label={request}>
      <UserMessage actor={by} text={request} />
      <NodeChips ids={nodes} />
      {plan.length > 0 && (
        <ol className="plan" aria-label="Plan">
          {plan.map(({ text, status }) => {
            const Icon = PLAN_ICONS[status];
            return (
              <li key={text} className="row" data-status={status}>
                <Icon role="img" aria-hidden={false} aria-label={status} /> {text}
              </li>
            );
          })}
        </ol>
      )}
      {messages.map(({ kind, text, actor, seq }, index) => {
        if (kind === "steering" || kind === "answer") return <UserMessage key={seq} actor={actor} text={text} />;
        const isOpen = question && index === messages.findLastIndex(({ kind }) => kind === "question");
        return !isOpen && <Markdown key={seq} text={text} />;
      })}
      {active && <StreamingReply run={run} />}
      {helpers.map((helper) => (
        <p key={helper.id} className="row subagent">
          <span className="grow clipped" title={helper.request}>
            {helper.name}: {helper.request}
          </span>
          <Status status={helper.status} />
        </p>
      ))}
      {[run, ...helpers].map((one) => (
        <PendingRequest key={one.id} run={one} />
      ))}
      {run.status === "running" && <p className="muted small clipped">{activityOf(run)}</p>}
      {reason && <p className={run.status === "failed" ? "problem" : "muted"}>{reason}</p>}
      <Warnings warnings={run.warnings} />
      {!active && <NodeChips ids={outputs} />}
      <footer>
        <p className="row" role="status">
          {undone ? <span className="chip">Undone</span> : <Status status={statusOf(project.canvas, run)} />}
          <span className="muted small clipped">{formatSpend(spent)}</span>
        </p>
        <div className="row">
          <Button tone="quiet" icon={Route} onClick={() => workspace.set({ run: id })}>
            Steps
          </Button>
          {mayStop && active && (
            <Button tone="quiet" icon={Square} onClick={() => attempt(() => project.api.stopRun(project.id, id))}>
              Stop
            </Button>
          )}
          {mayStop && (!undone || hasNodesLeft) && (
            <Button tone="quiet" icon={Undo2} onClick={() => attempt(() => undoRun(project, id))}>
              {undone ? "Undo the rest" : "Undo this run"}
            </Button>
          )}
        </div>
      </footer>
    </article>
  );
}
