import "./film.css";
import { Clapperboard, Download } from "lucide-react";
import { type ReactElement, useState } from "react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { chosenFor, sourcesOf } from "../../../../projections/canvas/parts.ts";
import { isCut, shotsIn } from "../../../../projections/render/film/cut.ts";
import type { Node } from "../../../sdk/index.ts";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { startTool } from "../../state/runs.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { attempt } from "../../ui/notices.tsx";
import { assetUrl } from "../../ui/urls.ts";
import { useAttempt } from "../../ui/use-attempt.ts";
import { download } from "../make/exports.ts";
import { NodeSelect } from "../make/NodeFields.tsx";
import { type ShotEntry, ShotStrip } from "./ShotStrip.tsx";

const SUBTITLES = { burned: "In the picture", track: "As a track", none: "None" };

/** Edits stay in this dialog until they are rendered, as a new version of the cut. Any other video starts a new cut. */
export function FilmStudio({ node, onClose }: { node: Node; onClose(): void }): ReactElement {
  const workspace = useWorkspace();
  const { canvas } = useCanvas();
  const attemptOnce = useAttempt();
  const [entries, setEntries] = useState<ShotEntry[]>(() =>
    (isCut(node) ? shotsIn(canvas, node) : [{ node, trim: {} }]).map((shot) => ({
      node: chosenFor(canvas, shot.node).id,
      trim: shot.trim,
    })),
  );
  const own = isCut(node) ? node.params : undefined;
  const [music, setMusic] = useState(
    own && sourcesOf(canvas, node.id).find((part) => part.node.kind === "audio")?.node.id,
  );

  const [initial] = useState({ entries, music });
  const [settingsChanged, setSettingsChanged] = useState(false);

  async function render(form: FormData): Promise<void> {
    const trims = entries.filter(({ trim }) => Object.values(trim).some(Boolean)).map(({ node, trim }) => [node, trim]);
    await startTool(workspace, "cut_film", {
      shots: entries.map((entry) => entry.node),
      trims: Object.fromEntries(trims),
      music,
      musicVolume: Number(form.get("volume")),
      subtitles: form.get("subtitles"),
      ...(own && { shape: own.shape, replaces: node.id }),
    });
    onClose();
  }

  return (
    <Dialog
      title={nameOf(node)}
      width={1100}
      unsaved={entries !== initial.entries || music !== initial.music || settingsChanged}
      onClose={onClose}
    >
      {/* biome-ignore lint/a11y/useMediaCaption: a cut carries its own subtitles */}
      <video
        className="film"
        src={assetUrl(workspace.project.id, node.outputs?.[0] ?? "")}
        aria-label={nameOf(node)}
        controls
        data-start
      />
      <form
        className="stack"
        onChange={() => setSettingsChanged(true)}
        onSubmit={(event) => {
          event.preventDefault();
          void attemptOnce(() => render(new FormData(event.currentTarget)));
        }}
      >
        <ShotStrip entries={entries} onChange={setEntries} />
        <div className="row wrap settings-row">
          <NodeSelect
            label="Add a shot"
            kinds={["video", "image"]}
            except={[node.id, ...entries.map((entry) => entry.node)]}
            onChange={(id) => id && setEntries([...entries, { node: id, trim: {} }])}
          />
          <NodeSelect label="Music" kinds={["audio"]} value={music} onChange={setMusic} />
          <label className="field">
            Music volume
            <input
              name="volume"
              type="range"
              min={0}
              max={1}
              step={0.05}
              defaultValue={Number(own?.musicVolume ?? 0.35)}
            />
          </label>
          <label className="field">
            Subtitles
            <select name="subtitles" defaultValue={`${own?.subtitles ?? "burned"}`}>
              {Object.entries(SUBTITLES).map(([value, name]) => (
                <option key={value} value={value}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          <span className="grow" />
          <Button icon={Download} onClick={() => attempt(() => download(workspace, node))}>
            Download MP4
          </Button>
          <Button
            type="submit"
            tone="primary"
            icon={Clapperboard}
            disabled={entries.length === 0 || !workspace.may("run.started")}
          >
            Render a new cut
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
