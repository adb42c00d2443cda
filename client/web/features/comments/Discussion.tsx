import { assetOf } from "../../../../projections/canvas/parts.ts";
import "./comments.css";
import { Scan, X } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { digestOf } from "../../../../projections/canvas/readings.ts";
import { isOutdated } from "../../../../projections/canvas/threads.ts";
import type { Box } from "../../../../projections/values/geometry.ts";
import type { Comment, Pin } from "../../../../schema/comment.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { timecode } from "../../ui/format.tsx";
import { messageOf } from "../../ui/notices.tsx";
import { useLoad } from "../../ui/use-load.ts";
import { Content } from "../nodes/Content.tsx";
import { Composer } from "./Composer.tsx";
import { Regions, spotAt } from "./Regions.tsx";
import { Threads } from "./Threads.tsx";

/** One node at full size beside its comments. Choosing a thread shows the version that its author saw. */
export function Discussion({ node: latest, thread: first }: { node: Node; thread?: Comment }): ReactElement {
  const workspace = useWorkspace();
  const { project, timeline } = workspace;
  const stage = useRef<HTMLDivElement>(null);
  const [current, setCurrent] = useState(first && { ...first });
  const [region, setRegion] = useState<Box>();
  const [time, setTime] = useState(0);
  const seen = current && isOutdated(current, latest) ? current.pin?.version : undefined;
  const version = seen !== undefined && seen >= timeline.start ? seen : undefined;
  const earlier = useLoad(
    async () => (version ? (await timeline.canvasAt(version)).nodes.get(latest.id) : undefined),
    [version],
  );
  const node = (version && earlier.value) || latest;
  const pinned = useWatch(({ canvas }) =>
    [...canvas.comments.values()].filter(
      (thread) =>
        thread.node === node.id &&
        (thread.id === current?.id || !(thread.resolved || version || isOutdated(thread, node))),
    ),
  );
  const mayComment = useWatch(() => workspace.may("comment.added"));
  const { width, height, type = "" } = assetOf(project.canvas, node) ?? {};
  const ratio =
    type.startsWith("image/") && width && height ? width / height : node.kind === "slide" ? 16 / 9 : undefined;
  const plays = /^(video|audio)\//.test(type) && node.kind !== "file";

  // biome-ignore lint/correctness/useExhaustiveDependencies: another version loads another file
  useEffect(() => {
    const player = stage.current?.querySelector<HTMLMediaElement>("video, audio");
    if (player && current?.pin?.time !== undefined) player.currentTime = current.pin.time;
  }, [current, node.outputs]);

  function takePin(): Pin {
    setRegion(undefined);
    const seen = { version: version ?? project.confirmed.seq, digest: digestOf(node) };
    return { ...seen, ...(region && { region }), ...(plays && { time }) };
  }
  // A copy, so that choosing the same thread again seeks again.
  const show = (thread: Comment): void => setCurrent({ ...thread });
  return (
    <div className="discussion">
      <div
        ref={stage}
        className="discussion-view"
        data-kind={node.kind}
        onTimeUpdateCapture={({ target }) => target instanceof HTMLMediaElement && setTime(target.currentTime)}
      >
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it */}
        <div className="discussion-content" tabIndex={0} data-fitted={ratio && ""} style={{ "--ratio": ratio }}>
          <Content node={node} large />
          {ratio && (
            <Regions
              threads={pinned}
              current={current?.id}
              draft={region}
              onDraw={mayComment ? setRegion : undefined}
              onShow={show}
            />
          )}
        </div>
        {version !== undefined && (
          <p className="floating row earlier">
            {earlier.error ? messageOf(earlier.error) : `As it was at event ${version}`}
            <Button onClick={() => setCurrent(undefined)}>Show the latest</Button>
          </p>
        )}
      </div>
      <section className="stack discussion-threads" aria-label="Comments">
        <Composer node={node.id} takePin={takePin}>
          {plays && <span className="muted">At {timecode(time)}</span>}
          {ratio && (
            <Button
              tone="quiet"
              icon={region ? X : Scan}
              onClick={() => setRegion(region ? undefined : spotAt({ x: 0.5, y: 0.5 }))}
            >
              {region ? "Clear the region" : "Mark a region"}
            </Button>
          )}
        </Composer>
        <Threads node={node.id} current={current?.id} onShow={show} />
      </section>
    </div>
  );
}
