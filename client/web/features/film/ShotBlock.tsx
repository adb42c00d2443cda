import { type PointerEvent, type ReactElement, useRef, useState } from "react";
import { setLength } from "../../../../projections/render/film/edit-drafts.ts";
import type { LiveShot } from "../../../../projections/render/film/live-edit.ts";
import { clipSeconds, type TimedShot } from "../../../../projections/render/film/timeline.ts";
import { LONGEST_SHOT_SECONDS } from "../../../../projections/render/film/timing.ts";
import { useWorkspace } from "../../state/context.ts";
import { assetUrl } from "../../ui/urls.ts";
import type { StudioFilm } from "./use-open-film.ts";

const KEY_STEPS: Record<string, number | undefined> = {
  ArrowLeft: -0.5,
  ArrowDown: -0.5,
  ArrowRight: 0.5,
  ArrowUp: 0.5,
};

/** A video that is cut in as it is cannot outlast its file, and a clip that fits its voice cannot be shorter than that. */
export function lengthLimits({ source, start }: TimedShot<LiveShot>): { min: number; max: number } {
  const { isClip, length, item, spoken } = source;
  const voiced = item.params?.fitsVoice && spoken ? clipSeconds({ spoken, words: "" }) - start : 0;
  return { min: Math.max(0.25, voiced), max: ((!isClip && length) || LONGEST_SHOT_SECONDS) - start };
}

interface ShotBlockProps {
  film: StudioFilm;
  shot: TimedShot<LiveShot>;
  index: number;
  /** Pixels a second. */
  scale: number;
  isSelected: boolean;
  onSelect(): void;
  onDragStart(): void;
  onDrop(): void;
}

/** A shot on the timeline. Its right edge is dragged to change its length, which is one event, at the drop. */
export function ShotBlock({ film, shot, index, scale, isSelected, onSelect, ...drag }: ShotBlockProps): ReactElement {
  const { project } = useWorkspace();
  const { name, take, isStale } = shot.source;
  const [dragged, setDragged] = useState<number>();
  const grabbedAt = useRef(0);
  const { min, max } = lengthLimits(shot);
  const within = (seconds: number): number => Math.min(Math.max(Math.round(seconds * 4) / 4, min), max);
  const seconds = dragged ?? shot.seconds;
  const lengthAt = ({ clientX }: PointerEvent): number =>
    Math.abs(clientX - grabbedAt.current) < 3
      ? shot.seconds
      : within(shot.seconds + (clientX - grabbedAt.current) / scale);
  const resize = (length: number): void => {
    if (length !== shot.seconds) film.change(setLength(film.canvas, film.cut, shot.source, length));
  };
  const hash = take?.outputs?.[0];
  return (
    <li
      className="film-shot"
      style={{ width: seconds * scale }}
      data-stale={isStale}
      onDragOver={(event) => event.preventDefault()}
      onDrop={drag.onDrop}
    >
      <button
        type="button"
        aria-label={`Shot ${index + 1}: ${name}${isStale ? ", stale" : ""}`}
        aria-current={isSelected}
        draggable={film.mayEdit}
        onDragStart={drag.onDragStart}
        onClick={onSelect}
        style={{
          backgroundImage: hash && take.kind === "image" ? `url("${assetUrl(project.id, hash, 512)}")` : undefined,
        }}
      >
        {hash && take.kind === "video" && (
          <video src={`${assetUrl(project.id, hash)}#t=${shot.start}`} preload="metadata" muted />
        )}
        {isStale && <span className="film-stale">Stale</span>}
        <span className="film-shot-name clipped">
          {seconds.toFixed(1)} s · {name}
        </span>
      </button>
      {shot.transition && (
        <span className="film-transition" style={{ width: (shot.transition.to - shot.from) * scale }} />
      )}
      {film.mayEdit && (
        <div
          className="film-handle"
          role="slider"
          tabIndex={isSelected ? 0 : -1}
          aria-label={`Length of ${name}`}
          aria-valuenow={seconds}
          aria-valuetext={`${seconds.toFixed(1)} seconds`}
          aria-valuemin={min}
          aria-valuemax={max}
          onPointerDown={({ currentTarget, pointerId, clientX }) => {
            currentTarget.setPointerCapture(pointerId);
            grabbedAt.current = clientX;
            setDragged(shot.seconds);
          }}
          onPointerMove={(event) => dragged !== undefined && setDragged(lengthAt(event))}
          onPointerUp={(event) => dragged !== undefined && resize(lengthAt(event))}
          onLostPointerCapture={() => setDragged(undefined)}
          onKeyDown={(event) => {
            const step = KEY_STEPS[event.key];
            if (!step) return;
            event.preventDefault();
            resize(within(shot.seconds + step));
          }}
        />
      )}
    </li>
  );
}
