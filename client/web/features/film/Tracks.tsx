import { Pause, Play, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactElement, useEffect, useLayoutEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { arrange } from "../../../../projections/render/film/edit-drafts.ts";
import type { Span } from "../../../../projections/render/film/timeline.ts";
import { newId } from "../../../sdk/index.ts";
import { IconButton } from "../../ui/Button.tsx";
import { clock, type Playback } from "./playback.ts";
import { ShotBlock } from "./ShotBlock.tsx";
import type { StudioFilm } from "./use-open-film.ts";

/** Pixels a second. */
const SCALE = { least: 2, leastAtFirst: 28, most: 320 };
const TICK_SECONDS = [1, 2, 5, 10, 30, 60];

export function moveShot({ canvas, cut, timeline, change }: StudioFilm, from: number, to: number): void {
  const order = [...timeline.shots.keys()].toSpliced(from, 1).toSpliced(to, 0, from);
  if (from !== to) change(arrange(canvas, cut, order, newId));
}

function Lane({ name, spans, scale }: { name: string; spans: (Span & { text: string })[]; scale: number }) {
  if (spans.length === 0) return undefined;
  return (
    <ul className="film-lane" aria-label={name} data-lane={name}>
      {spans.map(({ from, to, text }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: spans have no ids and no state
        <li key={index} className="clipped" title={text} style={{ left: from * scale, width: (to - from) * scale }}>
          {text}
        </li>
      ))}
    </ul>
  );
}

function Playhead({ playback, seconds, scale }: { playback: Playback; seconds: number; scale: number }): ReactElement {
  const { time, isPlaying } = useStore(playback.store);
  const line = useRef<HTMLDivElement>(null);
  const left = Math.min(time, seconds) * scale;
  useEffect(() => {
    const scroller = line.current?.closest(".film-tracks");
    if (isPlaying && scroller && (left < scroller.scrollLeft || left > scroller.scrollLeft + scroller.clientWidth - 24))
      scroller.scrollLeft = left - 24;
  }, [left, isPlaying]);
  return (
    <>
      <input
        type="range"
        className="film-scrubber"
        aria-label="Playhead"
        aria-valuetext={clock(time)}
        max={seconds}
        step={0.05}
        value={time}
        style={{ width: seconds * scale }}
        onChange={({ target }) => playback.seek(target.valueAsNumber)}
      />
      <div ref={line} className="film-playhead" style={{ left }} />
    </>
  );
}

function Transport({ playback, seconds }: { playback: Playback; seconds: number }): ReactElement {
  const { time, isPlaying } = useStore(playback.store);
  return (
    <>
      <IconButton
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? "Pause" : "Play"}
        shortcut="Space"
        data-start
        onClick={() => playback.toggle()}
      />
      <span className="film-clock grow" role="timer">
        {clock(Math.min(time, seconds))} / {clock(seconds)}
      </span>
    </>
  );
}

interface TracksProps {
  film: StudioFilm;
  playback: Playback;
  selected: number;
  onSelect(index: number): void;
}

/** The timeline: the shots end to end, with their subtitles, titles and sounds below them. */
export function Tracks({ film, playback, selected, onSelect }: TracksProps): ReactElement {
  const { canvas, music, lengthOf } = film;
  const { seconds, shots, cues, overlays, sounds } = film.timeline;
  const scroller = useRef<HTMLDivElement>(null);
  const dragged = useRef<number>(undefined);
  const [scale, setScale] = useState(SCALE.leastAtFirst);
  const [firstLength] = useState(seconds);
  useLayoutEffect(() => {
    const fitting = (0.85 * (scroller.current?.clientWidth ?? 0)) / firstLength;
    setScale(Math.min(Math.max(fitting || 0, SCALE.leastAtFirst), SCALE.most / 2));
  }, [firstLength]);

  const named = (id = ""): string => {
    const node = canvas.nodes.get(id);
    return node ? nameOf(node) : id === "logo" ? "Logo" : "Deleted";
  };
  const effects = sounds.map(({ node: id, from, to, loops }) => {
    const node = canvas.nodes.get(id);
    return { from, to: loops ? to : Math.min(to, from + ((node && lengthOf(node)) ?? 1)), text: named(id) };
  });
  const tick = TICK_SECONDS.find((each) => each * scale >= 56) ?? 60;
  return (
    <section className="film-timeline" aria-label="Timeline">
      <div className="row">
        <Transport playback={playback} seconds={seconds} />
        <IconButton
          icon={ZoomOut}
          label="Zoom out"
          disabled={scale <= SCALE.least}
          onClick={() => setScale(scale / 1.5)}
        />
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          disabled={scale >= SCALE.most}
          onClick={() => setScale(scale * 1.5)}
        />
      </div>
      <div ref={scroller} className="film-tracks">
        <div style={{ width: seconds * scale + 120 }}>
          <div className="film-ruler" aria-hidden>
            {Array.from({ length: Math.floor(seconds / tick) + 1 }, (_, index) => index * tick).map((time) => (
              <span key={time} style={{ left: time * scale }}>
                {clock(time).slice(0, -2)}
              </span>
            ))}
          </div>
          <Playhead {...{ playback, seconds, scale }} />
          <ol className="film-shots" aria-label="Shots" onDragEnd={() => (dragged.current = undefined)}>
            {shots.map((shot, index) => (
              <ShotBlock
                // biome-ignore lint/suspicious/noArrayIndexKey: a film may show one clip twice
                key={index}
                {...{ film, shot, index, scale }}
                isSelected={index === selected}
                onSelect={() => onSelect(index)}
                onDragStart={() => (dragged.current = index)}
                onDrop={() => moveShot(film, dragged.current ?? index, index)}
              />
            ))}
          </ol>
          <Lane name="Subtitles" scale={scale} spans={cues} />
          <Lane
            name="Titles"
            scale={scale}
            spans={overlays.map((each) => ({ ...each, text: each.text ?? named(each.picture) }))}
          />
          <Lane name="Sounds" scale={scale} spans={effects} />
          <Lane name="Music" scale={scale} spans={music ? [{ from: 0, to: seconds, text: nameOf(music) }] : []} />
        </div>
      </div>
    </section>
  );
}
