import { createContext, use } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/shallow";
import type { View } from "./camera.ts";
import type { WorkspaceState } from "./state.ts";
import type { Workspace } from "./workspace.ts";

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error("This part of the app needs an open project around it.");
  return workspace;
}

/** Renders again when the selected part differs. Arrays and objects are compared one level deep. */
export function useWatch<Part>(select: (state: WorkspaceState) => Part): Part {
  return useStore(useWorkspace().store, useShallow(select));
}

/** Renders again whenever the canvas or the selection changes. */
export function useCanvas(): Pick<WorkspaceState, "canvas" | "selection" | "stale" | "past" | "revision"> {
  return useWatch(({ canvas, selection, stale, past, revision }) => ({ canvas, selection, stale, past, revision }));
}

export function useView<Part>(select: (view: View) => Part): Part {
  return useStore(useWorkspace().camera.store, useShallow(select));
}
