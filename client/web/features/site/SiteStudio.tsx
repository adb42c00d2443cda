import { Download, ListChecks } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { homeOf, siteSource } from "../../../../projections/render/site/site.ts";
import type { Node } from "../../../sdk/index.ts";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { ended } from "../../state/runs.ts";
import { useSource } from "../../state/use-source.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { attempt } from "../../ui/notices.tsx";
import { download } from "../make/exports.ts";
import { StylePicker } from "../styles/StylePicker.tsx";
import { SiteView } from "./SiteView.tsx";

const DEVICES = ["Desktop", "Phone"] as const;

export function SiteStudio({ node, onClose }: { node: Node; onClose(): void }): ReactElement {
  const workspace = useWorkspace();
  const home = homeOf(useCanvas().canvas, node);
  const site = useSource((canvas) => siteSource(canvas, node), node);
  const [page, setPage] = useState(node.id);
  const [device, setDevice] = useState<string>(DEVICES[0]);
  const [finding, setFinding] = useState<string>();

  // The frame can ask for nothing but another page of this same site.
  useEffect(() => {
    const follow = ({ data }: MessageEvent): void => {
      const asked = site.pages.find(({ file }) => file === `${data?.href}`.split("#")[0]);
      if (asked) setPage(asked.id);
    };
    addEventListener("message", follow);
    return () => removeEventListener("message", follow);
  }, [site]);

  async function check(): Promise<void> {
    const { project } = workspace;
    const { id } = await project.api.runTool(project.id, "verify", { nodes: [home.id] });
    setFinding("Checking…");
    const { feedback, reason } = await ended(workspace, id);
    setFinding(feedback[0]?.verdict === "pass" ? "No link or picture is broken." : (feedback[0]?.text ?? reason));
  }

  return (
    <Dialog title={site.title} width={1320} onClose={onClose}>
      <div className="row wrap">
        <div className="tabs">
          {DEVICES.map((name) => (
            <button key={name} type="button" aria-pressed={name === device} data-start onClick={() => setDevice(name)}>
              {name}
            </button>
          ))}
        </div>
        {site.pages.length > 1 && (
          <select aria-label="Page" value={page} onChange={({ target }) => setPage(target.value)}>
            {site.pages.map(({ id, title, file }) => (
              <option key={id} value={id}>
                {title || file}
              </option>
            ))}
          </select>
        )}
        <p className="grow muted" role="status">
          {finding}
        </p>
        {workspace.may("run.started") && (
          <Button icon={ListChecks} onClick={() => attempt(check)}>
            Check links
          </Button>
        )}
        <Button tone="primary" icon={Download} onClick={() => attempt(() => download(workspace, home))}>
          Download zip
        </Button>
      </div>
      <div className="site-stage" data-device={device}>
        <SiteView site={site} page={page} />
      </div>
      <StylePicker whole={home} />
    </Dialog>
  );
}
