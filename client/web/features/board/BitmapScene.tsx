import { type ReactElement, useEffect, useMemo, useRef } from "react";
import type { Node } from "../../../sdk/index.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { assetUrl } from "../../ui/urls.ts";
import { paint, prepare } from "./paint.ts";
import type { Scene, SceneInput } from "./scene.ts";
import { usePalette } from "./use-palette.ts";

/** The scene as one bitmap, painted at most once a frame. */
export function BitmapScene({ scene, layout }: { scene: Scene; layout: SceneInput }): ReactElement {
  const { camera, project } = useWorkspace();
  const { selection, stale } = useWatch(({ selection, stale }) => ({ selection, stale }));
  const element = useRef<HTMLCanvasElement>(null);
  const palette = usePalette(element);
  const pictures = useMemo(() => new Map<string, HTMLImageElement>(), []);
  const repaint = useRef<() => void>(undefined);

  useEffect(() => {
    if (!palette) return undefined;
    const changed = new Set(layout.past?.changes.nodes.map(({ id }) => id));
    const markOf = ({ id, status }: Node): string | undefined => {
      if (selection.has(id) || changed.has(id)) return palette.accent;
      return status === "failed" ? palette.bad : stale.has(id) ? palette.warn : undefined;
    };
    const pictureOf = ({ kind, outputs }: Node): HTMLImageElement | undefined => {
      const hash = kind === "image" ? outputs?.[0] : undefined;
      if (!hash) return undefined;
      const picture =
        pictures.get(hash) ??
        Object.assign(new Image(), { src: assetUrl(project.id, hash, 128), onload: () => repaint.current?.() });
      pictures.set(hash, picture);
      return picture.complete && picture.naturalWidth > 0 ? picture : undefined;
    };
    let frame: number | undefined;
    const request = (): void => {
      frame ??= requestAnimationFrame(() => {
        frame = undefined;
        const { view } = camera;
        const context = element.current && prepare(element.current, view, view);
        if (context) paint(context, { scene, layout, palette, zoom: view.zoom, markOf, pictureOf });
      });
    };
    repaint.current = request;
    request();
    const unsubscribe = camera.store.subscribe(request);
    return () => {
      unsubscribe();
      if (frame !== undefined) cancelAnimationFrame(frame);
    };
  }, [camera, project, scene, layout, palette, pictures, selection, stale]);

  return <canvas ref={element} className="bitmap-scene" />;
}
