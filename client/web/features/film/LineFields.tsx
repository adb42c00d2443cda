import { Mic } from "lucide-react";
import { type ReactElement, useState } from "react";
import { madeBy } from "../../../../projections/canvas/rebuild.ts";
import { CAST_VOICES, speechOf } from "../../../../projections/render/film/casting.ts";
import { recast, remake, setInput } from "../../../../projections/render/film/edit-drafts.ts";
import type { LiveShot } from "../../../../projections/render/film/live-edit.ts";
import { type Node, newId } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { attempt } from "../../ui/notices.tsx";
import { LiveArea } from "../deck-studio/LiveArea.tsx";
import { type SharedSource, useSharedSource, useSourceText } from "../frame/shared-source.ts";
import { Choice } from "./fields.tsx";
import { madeWith } from "./render.ts";
import type { StudioFilm } from "./use-open-film.ts";

function LineArea({ shared, holder, label }: { shared: SharedSource; holder: Node; label: string }): ReactElement {
  const workspace = useWorkspace();
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: `LiveArea` is the control
    <label className="field film-wide">
      {label}
      <LiveArea
        rows={3}
        aria-label={label}
        placeholder="Nothing is said"
        readOnly={!workspace.mayChange(holder, "text.edited")}
        text={useSourceText(shared)}
        onEdit={(change) => shared.splice([change], "line")}
        onBlur={() => shared.step()}
      />
    </label>
  );
}

/** What is said in a shot, typed together with everyone else, and the voice that says it. */
export function LineFields({ film, live }: { film: StudioFilm; live: LiveShot }): ReactElement {
  const workspace = useWorkspace();
  const [isSpeaking, setSpeaking] = useState(false);
  const { item, shot, take, voice, words, isVoiceOld } = live;
  const holder = shot ?? take ?? item;
  const shared = useSharedSource(workspace.state.past ? undefined : holder.id);
  const { speaker, voice: cast } = speechOf(shot);
  const canSpeak = workspace.offered.manifest.tools.some(({ name }) => name === "read_aloud");
  const shots = film.timeline.shots.map(({ source }) => source);

  async function addVoice(): Promise<void> {
    setSpeaking(true);
    const made = await madeWith(workspace, "read_aloud", { shot: holder.id }).finally(() => setSpeaking(false));
    const { canvas } = workspace.project;
    const clip = canvas.nodes.get(item.id);
    if (clip) film.change([...setInput(canvas, clip, "voice", made, newId), remake(clip, { fitsVoice: true })]);
  }

  return (
    <>
      {shared ? (
        <LineArea shared={shared} holder={holder} label={speaker ? `Line of ${speaker}` : "Line"} />
      ) : (
        <p className="film-wide">{words}</p>
      )}
      {isVoiceOld && (
        <p className="muted small film-wide">The changed line is silent here until the film is rendered.</p>
      )}
      {shot && voice && madeBy(voice) && (
        <Choice
          label={speaker ? `Voice of ${speaker}` : "Narrator's voice"}
          value={cast}
          options={[...new Set([...CAST_VOICES, ...(cast ? [cast] : [])])]}
          none="Narrator"
          onChange={(chosen) => film.change(recast(shots, speaker, chosen))}
        />
      )}
      {shot && !voice && canSpeak && words.trim() && (
        <Button icon={Mic} disabled={isSpeaking} onClick={() => attempt(addVoice)}>
          {isSpeaking ? "Speaking…" : "Add a voice"}
        </Button>
      )}
    </>
  );
}
