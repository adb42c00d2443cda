import "./history.css";
import { Link, Pause, Play, StepBack, StepForward } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useStore } from "zustand";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { projectLink } from "../../state/route.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { attempt, notify } from "../../ui/notices.tsx";
import { copyText } from "../../ui/transfer.ts";
import { restore } from "./actions.ts";

/** The log, as far as the member may read it, as one slider. `children` are further buttons for the moment on show. */
export function Scrubber({ children }: { children: ReactNode }): ReactElement {
  const workspace = useWorkspace();
  const { project, timeline } = workspace;
  const { seq: sought, playing } = useStore(timeline.store);
  const head = useWatch(() => project.confirmed.seq);
  const checkpoints = useWatch(() => [...project.canvas.checkpoints.values()]);
  const first = useWatch(() => timeline.start + 1);
  const seq = sought ?? head;
  async function copyLink(): Promise<void> {
    if (await copyText(projectLink(project.id, { at: seq }))) notify({ text: `Copied a link to event ${seq}.` });
  }
  return (
    <section className="scrubber floating" aria-label="Timeline">
      <div className="track">
        <input
          type="range"
          aria-label="Event"
          min={first}
          max={head}
          value={seq}
          onChange={({ target }) => timeline.scrub(target.valueAsNumber)}
        />
        {checkpoints.map(({ id, name, seq }) => (
          <i key={id} title={name} style={{ left: `${((seq - first) / Math.max(1, head - first)) * 100}%` }} />
        ))}
      </div>
      <div className="row">
        <IconButton
          icon={StepBack}
          data-repeats
          label="One event back"
          disabled={seq <= first}
          onClick={() => timeline.scrub(seq - 1)}
        />
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? "Pause" : "Play"}
          onClick={() => (playing ? timeline.pause() : timeline.play())}
        />
        <IconButton
          icon={StepForward}
          data-repeats
          label="One event on"
          disabled={seq >= head}
          onClick={() => timeline.scrub(seq + 1)}
        />
        <span className="grow clipped muted">
          Event {seq.toLocaleString("en")} of {head.toLocaleString("en")}
        </span>
        <IconButton icon={Link} label="Copy a link to this moment" onClick={copyLink} />
        {children}
        {seq < head && workspace.hasPermission("node.updated") && (
          <Button onClick={() => attempt(() => restore(workspace))}>Restore</Button>
        )}
        <Button
          tone={sought === undefined ? "plain" : "primary"}
          onClick={() => (sought === undefined ? workspace.set({ panel: undefined }) : timeline.leave())}
        >
          {sought === undefined ? "Close" : "Back to now"}
        </Button>
      </div>
    </section>
  );
}
