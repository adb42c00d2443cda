import "./film.css";
import { type KeyboardEvent, type ReactElement, useEffect, useState } from "react";
import { versions } from "../../../../projections/canvas/graph.ts";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { isCut } from "../../../../projections/render/film/cut.ts";
import { OVERLAY_FADE_SECONDS } from "../../../../projections/render/film/timeline.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { stepBack } from "../../state/undo.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { matches } from "../../ui/keys.ts";
import { Tabs } from "../../ui/Tabs.tsx";
import { FilmPanel } from "./FilmPanel.tsx";
import { FilmToolbar } from "./FilmToolbar.tsx";
import { Playback } from "./playback.ts";
import { Screen } from "./Screen.tsx";
import { ShotPanel } from "./ShotPanel.tsx";
import { Tracks } from "./Tracks.tsx";
import { useOpenFilm } from "./use-open-film.ts";
import { VideoView } from "./VideoView.tsx";

const TABS = { shot: "Shot", film: "Film" };
/** Space does nothing of its own on these. */
const PLAYS_ON_SPACE = ".film-studio, .film-shot *, .film-scrubber";

function Studio({ node }: { node: Node }): ReactElement {
  const { project } = useWorkspace();
  const film = useOpenFilm(node);
  const { shots, seconds } = film.timeline;
  const [playback] = useState(() => new Playback());
  const [tab, setTab] = useState<keyof typeof TABS>("shot");
  // The selection stays with its shot through a reordering or a render, and in its place if the shot is replaced.
  const [chosen, setChosen] = useState({ node: shots[0]?.source.node ?? "", index: 0 });
  const family = versions(film.canvas, chosen.node).map(({ id }) => id);
  const isChosen = (index: number): boolean => family.includes(shots[index]?.source.node ?? "");
  const index = [chosen.index, ...shots.keys()].find(isChosen) ?? Math.min(chosen.index, shots.length - 1);
  const shot = shots[index];
  useEffect(() => {
    playback.seconds = seconds;
    if (shot && index !== chosen.index) setChosen({ node: shot.source.node, index });
  });
  useEffect(() => () => playback.pause(), [playback]);

  function selectShot(next: number): void {
    const picked = shots[next];
    if (!picked) return;
    setChosen({ node: picked.source.node, index: next });
    setTab("shot");
    // The shot and its titles have come in by then.
    const settled = Math.max(picked.transition?.to ?? 0, picked.from + OVERLAY_FADE_SECONDS);
    playback.seek(Math.min(settled, (picked.from + picked.to) / 2));
  }

  function pressKey(event: KeyboardEvent<HTMLElement>): void {
    const { target, currentTarget, nativeEvent } = event;
    // React also brings the keys of menus and dialogs that open from here.
    if (!(target instanceof Element) || !currentTarget.contains(target)) return;
    const pressed = (...keys: string[]): boolean => keys.some((each) => matches(each, nativeEvent));
    if (pressed("Mod+Z", "Mod+Shift+Z", "Mod+Y")) {
      // A field shows what was typed in it until it is left.
      if (target.matches("input")) currentTarget.focus();
      if (film.mayEdit) void stepBack(project, pressed("Mod+Z") ? "undo" : "redo");
    } else if (event.key === " " && target.matches(PLAYS_ON_SPACE)) playback.toggle();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div className="film-studio" tabIndex={-1} onKeyDownCapture={pressKey}>
      <FilmToolbar film={film} />
      <Screen film={film} playback={playback} />
      <Tracks film={film} playback={playback} selected={index} onSelect={selectShot} />
      <div className="film-side">
        <Tabs label="Settings" options={TABS} value={tab} onChange={setTab} />
        {tab === "shot" && shot ? (
          <ShotPanel key={shot.source.node} {...{ film, shot, index }} />
        ) : (
          <FilmPanel film={film} />
        )}
      </div>
    </div>
  );
}

/** Each edit is an event at once. The cut's file stays as it was, marked as stale, until it is rendered. */
export function FilmStudio({ node, onClose }: { node: Node; onClose(): void }): ReactElement {
  return (
    <Dialog title={nameOf(node)} width={1100} onClose={onClose}>
      {isCut(node) ? <Studio key={node.id} node={node} /> : <VideoView node={node} />}
    </Dialog>
  );
}
