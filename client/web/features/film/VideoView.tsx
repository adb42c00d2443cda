import { Clapperboard, Download } from "lucide-react";
import { type ReactElement, useState } from "react";
import { downstream, nodesOf } from "../../../../projections/canvas/graph.ts";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { chosenFor } from "../../../../projections/canvas/parts.ts";
import { isCut } from "../../../../projections/render/film/cut.ts";
import type { Node } from "../../../sdk/index.ts";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { attempt } from "../../ui/notices.tsx";
import { assetUrl } from "../../ui/urls.ts";
import { download } from "../make/exports.ts";
import { madeWith } from "./render.ts";

/** A video that is no cut. It leads to the films that use it, or starts one. */
export function VideoView({ node }: { node: Node }): ReactElement {
  const workspace = useWorkspace();
  const { canvas } = useCanvas();
  const [isCutting, setCutting] = useState(false);
  const cuts = nodesOf(canvas, downstream(canvas, node.id, ["dependency"])).filter(
    (each) => isCut(each) && each.outputs,
  );

  async function startFilm(): Promise<void> {
    setCutting(true);
    const cut = await madeWith(workspace, "cut_film", { shots: [node.id] }).finally(() => setCutting(false));
    if (workspace.soleSelected?.id === node.id) workspace.goToNode(cut);
  }

  return (
    <>
      {/* biome-ignore lint/a11y/useMediaCaption: an uploaded video has none */}
      <video
        className="film-video"
        src={assetUrl(workspace.project.id, node.outputs?.[0] ?? "")}
        aria-label={nameOf(node)}
        controls
        data-start
      />
      <div className="row wrap dialog-actions">
        <Button icon={Download} onClick={() => attempt(() => download(workspace, node))}>
          Download MP4
        </Button>
        {[...new Set(cuts.map((cut) => chosenFor(canvas, cut)))].map((cut) => (
          <Button key={cut.id} onClick={() => workspace.goToNode(cut.id)}>
            Open “{nameOf(cut)}”
          </Button>
        ))}
        <Button
          tone="primary"
          icon={Clapperboard}
          disabled={isCutting || !workspace.may("run.started")}
          onClick={() => attempt(startFilm)}
        >
          {isCutting ? "Starting the film…" : "Start a film with it"}
        </Button>
      </div>
    </>
  );
}
