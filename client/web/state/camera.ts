import { getViewportForBounds, type ReactFlowInstance, type Viewport } from "@xyflow/react";
import { createStore, type StoreApi } from "zustand";
import { type Box, centreOf, encloses, type Point } from "../../../projections/values/geometry.ts";

export const MIN_ZOOM = 0.01;
export const MAX_ZOOM = 4;
const GLIDE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 220;

/** React Flow's transform, and the size of the board on screen. */
export interface View extends Viewport {
  width: number;
  height: number;
}

type Flow = Pick<ReactFlowInstance, "setViewport" | "screenToFlowPosition">;

/** The part of the canvas that a view shows. */
export const visibleBox = ({ x, y, zoom, width, height }: View): Box => ({
  x: -x / zoom,
  y: -y / zoom,
  width: width / zoom,
  height: height / zoom,
});

export function fitting(box: Box, { width, height }: Pick<View, "width" | "height">): Viewport {
  if (box.width === 0 || box.height === 0) return { x: width / 2 - box.x, y: height / 2 - box.y, zoom: 1 };
  // The toolbar covers the bottom edge.
  return getViewportForBounds(box, width, height, MIN_ZOOM, 1, { x: "48px", top: "56px", bottom: "88px" });
}

/** The board's viewport. Moving it has no effect until the board sets `flow`. */
export class Camera {
  readonly store: StoreApi<View> = createStore<View>(() => ({ x: 0, y: 0, zoom: 1, width: 0, height: 0 }));
  flow?: Flow;
  /** Where the pointer is on the canvas, while it is over the board. */
  pointer?: Point;

  get view(): View {
    return this.store.getState();
  }

  get centre(): Point {
    return centreOf(visibleBox(this.view));
  }

  toCanvas({ clientX: x, clientY: y }: { clientX: number; clientY: number }): Point {
    return this.flow?.screenToFlowPosition({ x, y }) ?? { x, y };
  }

  lookAt({ x, y }: Point, wanted = this.view.zoom, duration = GLIDE_MS): void {
    const { width, height } = this.view;
    const zoom = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, wanted));
    this.#go({ x: width / 2 - x * zoom, y: height / 2 - y * zoom, zoom }, duration);
  }

  zoomTo(zoom: number): void {
    this.lookAt(this.centre, zoom);
  }

  fit(box: Box): void {
    this.#go(fitting(box, this.view), GLIDE_MS);
  }

  /** Brings a box into view, unless it is already fully visible at a readable zoom. */
  reveal(box: Box): void {
    const { zoom } = this.view;
    if (zoom >= 0.45 && encloses(visibleBox(this.view), box)) return;
    this.lookAt(centreOf(box), Math.min(Math.max(zoom, 0.8), fitting(box, this.view).zoom));
  }

  /** Centres on a box, at the same zoom, if its centre is out of view. */
  panTo(box: Box): void {
    const centre = centreOf(box);
    if (!encloses(visibleBox(this.view), { ...centre, width: 0, height: 0 })) this.lookAt(centre);
  }

  /** Records the board's new size, as when a panel opens. The first of `subjects` that was fully visible stays so. */
  resize(size: Pick<View, "width" | "height">, subjects: Box[]): void {
    const seen = subjects.find((box) => box.width > 0 && encloses(visibleBox(this.view), box));
    const { x, zoom } = this.view;
    const snug = seen && fitting(seen, this.view);
    this.store.setState(size);
    if (!seen || !snug) return;
    if (Math.abs(snug.x - x) < 1 && Math.abs(snug.zoom - zoom) < 0.001) this.fit(seen);
    else if (!encloses(visibleBox(this.view), seen))
      this.lookAt(centreOf(seen), Math.min(zoom, fitting(seen, size).zoom));
  }

  #go(viewport: Viewport, duration: number): void {
    void this.flow?.setViewport(viewport, { duration, interpolate: "linear" });
  }
}
