import type { ReactElement } from "react";
import { versions } from "../../../../projections/canvas/graph.ts";
import { FilmResolution, FilmSettings, TransitionKind } from "../../../../projections/render/film/edit.ts";
import { arrange, remake, setInput } from "../../../../projections/render/film/edit-drafts.ts";
import { MOST_SHOTS } from "../../../../projections/render/film/timing.ts";
import { newId } from "../../../sdk/index.ts";
import { NodeSelect } from "../make/NodeFields.tsx";
import { Choice, Level, SecondsField } from "./fields.tsx";
import { Layers } from "./Layers.tsx";
import type { StudioFilm } from "./use-open-film.ts";

const SUBTITLES = { burned: "In the picture", track: "As a track", none: "None" };
const SWITCHES = [
  ["ducking", "Lower the music under speech"],
  ["evenLoudness", "Even out the loudness"],
] as const;

/** What holds for the whole film. */
export function FilmPanel({ film }: { film: StudioFilm }): ReactElement {
  const { canvas, cut, settings, timeline, music, change } = film;
  const set = (fields: Partial<FilmSettings>, activity?: string): void => change([remake(cut, fields)], activity);
  const clips = timeline.shots.flatMap(({ source }) => (source.isClip ? source.item : []));
  /** Clips are made in a shape and a resolution of their own, which must follow. */
  const setFrame = (fields: Partial<FilmSettings>): void =>
    change([cut, ...new Set(clips)].map((node) => remake(node, fields)));
  const used = [cut, ...timeline.shots.map(({ source }) => source.item)].flatMap(({ id }) => versions(canvas, id));
  return (
    <fieldset className="film-fields" disabled={!film.mayEdit} aria-label="The whole film">
      {timeline.shots.length < MOST_SHOTS && (
        <NodeSelect
          label="Add a shot"
          kinds={["video", "image"]}
          except={used.map(({ id }) => id)}
          onChange={(id) => id && change(arrange(canvas, cut, [...timeline.shots.keys(), id], newId))}
        />
      )}
      <Choice
        label="Subtitles"
        value={settings.subtitles}
        options={FilmSettings.shape.subtitles.unwrap().options}
        names={SUBTITLES}
        onChange={(subtitles) => set({ subtitles })}
      />
      <NodeSelect
        label="Music"
        kinds={["audio"]}
        value={music?.id}
        onChange={(id) => change(setInput(canvas, cut, "music", id, newId))}
      />
      <Level
        label="Music volume"
        value={settings.musicVolume}
        max={1}
        onChange={(musicVolume) => set({ musicVolume }, "volume")}
      />
      {SWITCHES.map(([name, label]) => (
        <label key={name} className="row film-wide">
          <input type="checkbox" checked={settings[name]} onChange={({ target }) => set({ [name]: target.checked })} />
          {label}
        </label>
      ))}
      <Choice
        label="Between shots"
        value={settings.transition?.kind ?? "cut"}
        options={TransitionKind.options}
        onChange={(kind) => set({ transition: kind && { ...settings.transition, kind } })}
      />
      <SecondsField
        label="Fade out (s)"
        placeholder="0"
        max={5}
        value={settings.fadeOut}
        onChange={(fadeOut) => set({ fadeOut }, "fade")}
      />
      <Choice
        label="Shape"
        value={settings.shape}
        options={FilmSettings.shape.shape.unwrap().options}
        onChange={(shape) => setFrame({ shape })}
      />
      <Choice
        label="Resolution"
        value={settings.resolution}
        options={FilmResolution.options}
        none="As the clips"
        onChange={(resolution) => setFrame({ resolution })}
      />
      <Layers of={settings} onChange={set} />
    </fieldset>
  );
}
