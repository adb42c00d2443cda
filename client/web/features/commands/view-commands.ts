import {
  CirclePlay,
  Focus,
  Hand,
  History,
  Keyboard,
  Maximize,
  MessagesSquare,
  MousePointer2,
  PanelRight,
  Scan,
  Search,
  Sparkles,
  SunMoon,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { boundsOf } from "../../../../projections/values/geometry.ts";
import type { Command } from "../../state/command.ts";
import { isDemo } from "../../state/is-demo.ts";
import type { PanelName, WorkspaceState } from "../../state/state.ts";
import { toggleTheme } from "../../ui/theme.ts";
import { openDemo } from "../projects/actions.ts";

const ZOOM_STEP = 1.5;

const setting =
  (fields: Partial<WorkspaceState>): Command["run"] =>
  (workspace) =>
    workspace.set(fields);

const toggling =
  (panel: PanelName): Command["run"] =>
  (workspace) =>
    workspace.set({ panel: workspace.state.panel === panel ? undefined : panel });

export const VIEW: Command[] = [
  { id: "select-tool", title: "Select", icon: MousePointer2, keys: ["V"], run: setting({ tool: "select" }) },
  { id: "hand-tool", title: "Pan", icon: Hand, keys: ["H"], run: setting({ tool: "hand" }) },
  {
    id: "zoom-in",
    title: "Zoom in",
    icon: ZoomIn,
    keys: ["+", "=", "Mod+="],
    run: ({ camera }) => camera.zoomTo(camera.view.zoom * ZOOM_STEP),
  },
  {
    id: "zoom-out",
    title: "Zoom out",
    icon: ZoomOut,
    keys: ["-", "Mod+-"],
    run: ({ camera }) => camera.zoomTo(camera.view.zoom / ZOOM_STEP),
  },
  { id: "zoom-100", title: "Zoom to 100%", icon: Scan, keys: ["Shift+0"], run: ({ camera }) => camera.zoomTo(1) },
  {
    id: "fit",
    title: "Show everything",
    icon: Maximize,
    keys: ["Shift+1"],
    run: ({ camera, state }) => camera.fit(boundsOf(state.canvas.nodes.values())),
  },
  {
    id: "fit-selection",
    title: "Show the selection",
    icon: Focus,
    keys: ["Shift+2"],
    when: ({ selected }) => selected.length > 0,
    run: ({ camera, selected }) => camera.fit(boundsOf(selected)),
  },
];

export const WINDOW: Command[] = [
  {
    id: "palette",
    title: "Search and commands",
    icon: Search,
    keys: ["Mod+K", "Mod+F", "/"],
    run: setting({ dialog: "palette" }),
  },
  { id: "demo", title: "Demo", icon: CirclePlay, when: isDemo, run: toggling("demo") },
  { id: "agent", title: "Agent", icon: Sparkles, keys: ["A"], run: toggling("agent") },
  { id: "inspector", title: "Inspector", icon: PanelRight, keys: ["Shift+I"], run: toggling("inspector") },
  { id: "comments", title: "Comments", icon: MessagesSquare, keys: ["Shift+M"], run: toggling("comments") },
  { id: "history", title: "History", icon: History, keys: ["Shift+H"], run: toggling("history") },
  { id: "theme", title: "Switch light and dark", icon: SunMoon, run: toggleTheme },
  {
    id: "watch-demo",
    title: "Watch the demo",
    icon: CirclePlay,
    when: ({ hasAccount }) => hasAccount,
    run: ({ project }) => openDemo(project.api),
  },
  { id: "help", title: "Keyboard shortcuts", icon: Keyboard, keys: ["?"], run: setting({ dialog: "help" }) },
];
