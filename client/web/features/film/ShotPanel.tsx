import { ArrowLeft, ArrowRight, ImageIcon, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { NamedMotion, type ShotEdit, TransitionKind } from "../../../../projections/render/film/edit.ts";
import { arrange, direct, replaceTake, setLength, trimShot } from "../../../../projections/render/film/edit-drafts.ts";
import type { LiveShot } from "../../../../projections/render/film/live-edit.ts";
import type { TimedShot } from "../../../../projections/render/film/timeline.ts";
import { voiceOverrun } from "../../../../projections/render/film/timing.ts";
import { newId } from "../../../sdk/index.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { PicturePicker } from "../deck-studio/PicturePicker.tsx";
import { Choice, Level, SecondsField } from "./fields.tsx";
import { Layers } from "./Layers.tsx";
import { LineFields } from "./LineFields.tsx";
import { lengthLimits } from "./ShotBlock.tsx";
import { moveShot } from "./Tracks.tsx";
import type { StudioFilm } from "./use-open-film.ts";

const MOTIONS = { push: "Push in", pull: "Pull out", none: "Hold still" };

export function ShotPanel({
  film,
  shot,
  index,
}: {
  film: StudioFilm;
  shot: TimedShot<LiveShot>;
  index: number;
}): ReactElement {
  const { canvas, cut, timeline, change } = film;
  const live = shot.source;
  const [isPicking, setPicking] = useState(false);
  const edit = (fields: ShotEdit, activity?: string): void =>
    change(direct(canvas, cut, live, fields), activity && `${live.node} ${activity}`);
  const { motion = "push", transition, take } = live;
  const end = shot.start + shot.seconds;
  const overrun = voiceOverrun(live.spoken, end);
  const others = [...timeline.shots.keys()].toSpliced(index, 1);
  return (
    <fieldset className="film-fields" disabled={!film.mayEdit} aria-label={live.name}>
      <div className="row film-wide">
        <strong className="grow clipped">
          {index + 1}. {live.name}
        </strong>
        <IconButton
          icon={ArrowLeft}
          label="Move earlier"
          disabled={index === 0}
          onClick={() => moveShot(film, index, index - 1)}
        />
        <IconButton
          icon={ArrowRight}
          label="Move later"
          disabled={index === others.length}
          onClick={() => moveShot(film, index, index + 1)}
        />
        <IconButton
          icon={Trash2}
          label="Leave out"
          disabled={others.length === 0}
          onClick={() => change(arrange(canvas, cut, others, newId))}
        />
      </div>
      <LineFields film={film} live={live} />
      {overrun && <p className="problem small film-wide">{overrun}</p>}
      {(live.isClip || live.isStill) && (
        <Button icon={ImageIcon} onClick={() => setPicking(true)}>
          {take ? "Replace picture" : "Add a picture"}
        </Button>
      )}
      <SecondsField
        label="Length (s)"
        required
        {...lengthLimits(shot)}
        value={shot.seconds}
        onChange={(seconds = shot.seconds) => change(setLength(canvas, cut, live, seconds), `${live.node} length`)}
      />
      {(!live.isStill || shot.start > 0) && (
        <SecondsField
          label="Skip the first (s)"
          placeholder="0"
          max={Math.max(0, end - 0.25)}
          value={live.trim.start}
          onChange={(start) => change(trimShot(canvas, cut, live, { start }), `${live.node} start`)}
        />
      )}
      {live.isStill && take && (
        <Choice
          label="Camera"
          value={typeof motion === "string" ? motion : undefined}
          none={typeof motion === "string" ? undefined : "Its own move"}
          options={NamedMotion.options}
          names={MOTIONS}
          onChange={(chosen) => edit({ motion: chosen })}
        />
      )}
      <Choice
        label="Transition in"
        value={transition?.kind}
        options={TransitionKind.options}
        none="As the film"
        onChange={(kind) => edit({ transition: kind && { ...transition, kind } })}
      />
      {transition && transition.kind !== "cut" && (
        <SecondsField
          label="Transition (s)"
          placeholder="0.75"
          min={0.1}
          max={5}
          value={transition.seconds}
          onChange={(seconds) =>
            edit({ transition: { kind: transition.kind, ...(seconds && { seconds }) } }, "transition")
          }
        />
      )}
      {(live.voice || !live.isStill) && (
        <Level label="Shot volume" value={live.volume ?? 1} max={2} onChange={(volume) => edit({ volume }, "volume")} />
      )}
      <Layers of={live} onChange={edit} />
      {isPicking && (
        <PicturePicker
          near={take ?? live.item}
          onClose={() => setPicking(false)}
          onPick={({ names: [id] }) => {
            if (id && id !== take?.id) change(replaceTake(canvas, cut, live, index, id, newId));
            setPicking(false);
          }}
        />
      )}
    </fieldset>
  );
}
