import { getViewportForBounds, type Viewport } from "@xyflow/react";
import { type PointerEvent, type ReactElement, useEffect, useRef, useState } from "react";
import { boundsOf } from "../../../../projections/values/geometry.ts";
import { visibleBox } from "../../state/camera.ts";
import { useView, useWorkspace } from "../../state/context.ts";
import { hexOf } from "../../ui/node-colors.ts";
import { prepare } from "./paint.ts";
import { usePalette } from "./use-palette.ts";

const SIZE = { width: 168, height: 108 };
const REPAINT_MS = 400;

function Frame({ map }: { map: Viewport }): ReactElement {
  const { x, y, width, height } = useView(visibleBox);
  const translate = `${x * map.zoom + map.x}px ${y * map.zoom + map.y}px`;
  return <div className="minimap-frame" style={{ translate, width: width * map.zoom, height: height * map.zoom }} />;
}

/**
 * React Flow's minimap would show only the nodes that have an element. This one is hidden from screen readers, since
 * keys and search reach the same places.
 */
export function Minimap(): ReactElement {
  const workspace = useWorkspace();
  const element = useRef<HTMLCanvasElement>(null);
  const palette = usePalette(element);
  const [map, setMap] = useState<Viewport>();

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const repaint = (): void => {
      timer = undefined;
      const nodes = [...workspace.state.canvas.nodes.values()];
      const map = getViewportForBounds(boundsOf(nodes), SIZE.width, SIZE.height, 0, 0.08, "8px");
      const context = element.current && prepare(element.current, SIZE, map);
      if (!context || !palette) return;
      for (const { x, y, width, height, kind, color } of nodes) {
        context.globalAlpha = kind === "group" ? 0.15 : 0.6;
        context.fillStyle = hexOf(color) ?? palette["line-strong"];
        context.fillRect(x, y, width, height);
      }
      setMap(map);
    };
    repaint();
    const unsubscribe = workspace.store.subscribe(({ revision }, former) => {
      if (revision !== former.revision) timer ??= setTimeout(repaint, REPAINT_MS);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [workspace, palette]);

  function point({ buttons, currentTarget, clientX, clientY, pointerId }: PointerEvent): void {
    if (buttons !== 1 || !map) return;
    currentTarget.setPointerCapture(pointerId);
    const { left, top } = currentTarget.getBoundingClientRect();
    workspace.set({ following: undefined });
    workspace.camera.lookAt(
      { x: (clientX - left - map.x) / map.zoom, y: (clientY - top - map.y) / map.zoom },
      undefined,
      0,
    );
  }
  return (
    <div className="minimap" style={SIZE} onPointerDown={point} onPointerMove={point} aria-hidden>
      <canvas ref={element} style={SIZE} />
      {map && <Frame map={map} />}
    </div>
  );
}
