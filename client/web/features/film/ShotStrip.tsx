import { ArrowLeft, ArrowRight, X } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { readingTime, secondsIn, type Trim, voiceOverrun } from "../../../../projections/render/film/timing.ts";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { IconButton } from "../../ui/Button.tsx";
import { assetUrl } from "../../ui/urls.ts";

export interface ShotEntry {
  node: string;
  trim: Trim;
}

/** A film's shots in a row, to be dragged or stepped into another order, trimmed and removed. */
export function ShotStrip({
  entries,
  onChange,
}: {
  entries: ShotEntry[];
  onChange(entries: ShotEntry[]): void;
}): ReactElement {
  const { project } = useWorkspace();
  const { canvas } = useCanvas();
  const dragged = useRef(0);
  const move = (from: number, to: number): void =>
    onChange(entries.toSpliced(from, 1).toSpliced(to, 0, ...entries.slice(from, from + 1)));
  return (
    <ol className="shots" aria-label="Shots">
      {entries.map(({ node: id, trim }, index) => {
        const node = canvas.nodes.get(id);
        const name = node ? nameOf(node) : "Deleted";
        const hash = node?.outputs?.[0] ?? "";
        const length = node?.kind === "image" ? readingTime(node.text) : secondsIn(node, "duration");
        const overrun = voiceOverrun(secondsIn(node, "spoken"), Math.min(length ?? Infinity, trim.end ?? Infinity));
        const field = (side: keyof Trim, label: string, otherwise?: number): ReactElement => (
          <label className="field">
            {label}
            <input
              type="number"
              min={side === "end" ? (trim.start ?? 0) + 0.01 : 0}
              max={node?.kind === "video" && length ? Math.ceil(length * 10) / 10 : undefined}
              step="any"
              placeholder={otherwise?.toFixed(1)}
              value={trim[side] ?? ""}
              onChange={({ target }) =>
                onChange(
                  entries.with(index, {
                    node: id,
                    trim: { ...trim, [side]: target.value ? target.valueAsNumber : undefined },
                  }),
                )
              }
            />
          </label>
        );
        return (
          <li
            key={id}
            aria-label={name}
            onDragOver={(event) => event.preventDefault()}
            onDrop={() => move(dragged.current, index)}
          >
            <figure
              draggable
              onDragStart={() => {
                dragged.current = index;
              }}
            >
              {node?.kind === "video" ? (
                <video src={`${assetUrl(project.id, hash)}#t=${trim.start ?? 0}`} preload="metadata" muted />
              ) : (
                <img src={assetUrl(project.id, hash, 512)} alt="" draggable={false} />
              )}
              <figcaption className="clipped">
                {index + 1}. {name}
              </figcaption>
            </figure>
            <div className="row">
              {field("start", "From (s)", 0)}
              {field("end", "To (s)", length)}
            </div>
            <div className="row">
              <IconButton
                icon={ArrowLeft}
                label="Move earlier"
                disabled={index === 0}
                onClick={() => move(index, index - 1)}
              />
              <IconButton
                icon={ArrowRight}
                label="Move later"
                disabled={index === entries.length - 1}
                onClick={() => move(index, index + 1)}
              />
              <span className="grow" />
              <IconButton icon={X} label="Leave out" onClick={() => onChange(entries.toSpliced(index, 1))} />
            </div>
            {overrun && <p className="problem small">{overrun}</p>}
          </li>
        );
      })}
    </ol>
  );
}
