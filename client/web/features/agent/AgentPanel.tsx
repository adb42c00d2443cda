import "./agent.css";
import { type ReactElement, useState } from "react";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { messageOf } from "../../ui/notices.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { useLoad } from "../../ui/use-load.ts";
import { Memories } from "./Memories.tsx";
import { RequestForm } from "./RequestForm.tsx";
import { RunCard } from "./RunCard.tsx";
import { EVERY_RUN, Trajectory } from "./Trajectory.tsx";

const PAGE = 12;

function Chat(): ReactElement {
  const workspace = useWorkspace();
  const { project } = workspace;
  const [limit, setLimit] = useState(PAGE);
  const runs = useWatch(() => [...project.canvas.runs.values()].flatMap(({ id, parent }) => (parent ? [] : id)));
  const { online, starts } = useWatch(({ status }) => ({
    online: status === "online",
    starts: workspace.hasPermission("run.started"),
  }));
  const { value: modelList, error } = useLoad(() => project.api.models(), [online]);
  return (
    <>
      <div className="chat">
        <div className="stack">
          {runs.length === 0 && (
            <p className="muted">
              Select the nodes that matter, and say what you want. The agent works on the canvas beside you, and you can
              steer, stop or undo it.
            </p>
          )}
          {runs.length > limit && <Button onClick={() => setLimit(limit + PAGE)}>Show earlier</Button>}
          {runs.slice(-limit).map((id) => (
            <RunCard key={id} id={id} />
          ))}
        </div>
      </div>
      {error !== undefined && <p className="request problem">{messageOf(error)}</p>}
      {starts && <RequestForm modelList={modelList} />}
    </>
  );
}

export function AgentPanel(): ReactElement {
  const workspace = useWorkspace();
  const run = useWatch(({ run }) => run);
  const [remembering, setRemembering] = useState(false);
  const tab = run !== undefined ? "steps" : remembering ? "memory" : "runs";
  function showTab(next: typeof tab): void {
    setRemembering(next === "memory");
    workspace.set({ run: next === "steps" ? EVERY_RUN : undefined });
  }
  return (
    <>
      <div className="agent-tabs">
        <Tabs
          label="Show"
          options={{ runs: "Runs", steps: "Steps", memory: "Memory" }}
          value={tab}
          onChange={showTab}
        />
      </div>
      {run !== undefined ? <Trajectory key={run} run={run} /> : remembering ? <Memories /> : <Chat />}
    </>
  );
}
