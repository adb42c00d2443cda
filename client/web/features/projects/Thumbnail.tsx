import { type ReactElement, useEffect, useRef, useState } from "react";
import { boundsOf, padded } from "../../../../projections/values/geometry.ts";
import type { CanvasThumbnail } from "../../../../schema/api.ts";
import type { Api } from "../../../sdk/index.ts";
import { tinted } from "../../ui/node-colors.ts";
import { assetUrl } from "../../ui/urls.ts";

async function load(api: Api, project: string): Promise<CanvasThumbnail> {
  await api.request("POST", ["projects", project, "media-cookie"]);
  return (await api.request("GET", ["projects", project, "miniature"])).json();
}

function Shape({ project, node }: { project: string; node: CanvasThumbnail["nodes"][number] }): ReactElement {
  const { kind, x, y, width, height, color, name, picture } = node;
  return (
    <svg x={x} y={y} width={width} height={height} data-kind={kind} style={tinted(color)} aria-hidden>
      <rect width={width} height={height} rx={12} />
      {picture && <image href={assetUrl(project, picture, 128)} width={width} height={height} />}
      {!picture && (
        <text x={16} y={38}>
          {name}
        </text>
      )}
    </svg>
  );
}

/** It loads once it scrolls into view, because the server opens the project to draw it. */
export function Thumbnail({ api, project }: { api: Api; project: string }): ReactElement {
  const frame = useRef<SVGSVGElement>(null);
  const [{ nodes, lines }, setThumbnail] = useState<CanvasThumbnail>({ nodes: [], lines: [] });
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      // The card works without its picture.
      load(api, project).then(setThumbnail, () => undefined);
    });
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, [api, project]);
  const bounds = boundsOf(nodes);
  const { x, y, width, height } = padded(bounds, Math.max(120, bounds.width / 16));
  const shapes = (groups: boolean): ReactElement[] =>
    nodes
      .filter(({ kind }) => (kind === "group") === groups)
      .map((node) => <Shape key={node.id} project={project} node={node} />);
  return (
    <svg ref={frame} className="thumbnail" viewBox={`${x} ${y} ${width} ${height}`} aria-hidden>
      {shapes(true)}
      <path d={lines.map(({ from, to }) => `M${from.x} ${from.y}L${to.x} ${to.y}`).join("")} />
      {shapes(false)}
    </svg>
  );
}
