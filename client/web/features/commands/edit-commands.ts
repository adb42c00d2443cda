import {
  BoxSelect,
  ClipboardPaste,
  Copy,
  CopyPlus,
  Redo2,
  Scissors,
  SwatchBook,
  Trash2,
  Undo2,
  Upload,
} from "lucide-react";
import { copyNodes } from "../../../../projections/editing/clipboard.ts";
import { withMembers } from "../../../../projections/editing/commands.ts";
import { deleteEdge, deleteNode } from "../../../../projections/editing/drafts.ts";
import type { NodeKind } from "../../../../schema/node.ts";
import { type Command, idsOf, onEach } from "../../state/command.ts";
import { stepBack } from "../../state/undo.ts";
import type { Workspace } from "../../state/workspace.ts";
import { kindOf } from "../../ui/node-kinds.ts";
import { pickFiles } from "../../ui/transfer.ts";
import { pasteIn, place, readClipboard } from "../editing/clipboard.ts";
import { addBrand, addLink, addNode } from "../editing/creating.ts";
import { addFiles } from "../editing/uploads.ts";

const mayCreate = (workspace: Workspace): boolean => workspace.may("node.created");

const adding = (kind: NodeKind, keys?: string[]): Command => ({
  id: `add-${kind}`,
  title: `Add a ${kindOf({ kind }).name.toLowerCase()}`,
  icon: kindOf({ kind }).icon,
  keys,
  when: mayCreate,
  run: (workspace) =>
    kind === "link"
      ? addLink(workspace)
      : addNode(workspace, kind, kind === "group" ? { fields: { title: "Group" } } : {}),
});

export const ADD: Command[] = [
  adding("text", ["N"]),
  adding("slide", ["S"]),
  adding("page", ["P"]),
  adding("link", ["K"]),
  adding("group", ["G"]),
  { id: "add-brand", title: "Add a brand", icon: SwatchBook, when: mayCreate, run: addBrand },
  {
    id: "upload",
    title: "Add files",
    icon: Upload,
    keys: ["U"],
    when: (workspace) => mayCreate(workspace) && workspace.may("asset.added"),
    run: async (workspace) => addFiles(workspace, await pickFiles(), workspace.camera.centre),
  },
];

export const UNDO: Command[] = (["undo", "redo"] as const).map((id) => ({
  id,
  ...(id === "undo"
    ? { title: "Undo", icon: Undo2, keys: ["Mod+Z"] }
    : { title: "Redo", icon: Redo2, keys: ["Mod+Shift+Z", "Mod+Y"] }),
  when: ({ state, project }) => !state.past && (id === "undo" ? project.canUndo : project.canRedo),
  run: ({ project }) => stepBack(project, id),
}));

const deletable = (workspace: Workspace): string[] =>
  idsOf(workspace.selected.filter((node) => workspace.mayChange(node, "node.deleted")));

/** A group takes its members with it, except those that are locked. */
export const nodesToDelete = (workspace: Workspace): string[] =>
  idsOf(
    withMembers(workspace.state.canvas, deletable(workspace)).filter((node) =>
      workspace.mayChange(node, "node.deleted"),
    ),
  );

function deleteSelection(workspace: Workspace): void {
  const { edge } = workspace.state;
  void workspace.propose(edge ? [deleteEdge(edge)] : nodesToDelete(workspace).map(deleteNode));
}

export const EDIT: Command[] = [
  {
    id: "cut",
    title: "Cut",
    icon: Scissors,
    keys: ["Mod+X"],
    native: true,
    when: (workspace) => deletable(workspace).length > 0,
    run: () => document.execCommand("cut"),
  },
  {
    id: "copy",
    title: "Copy",
    icon: Copy,
    keys: ["Mod+C"],
    native: true,
    when: ({ selected }) => selected.length > 0,
    run: () => document.execCommand("copy"),
  },
  {
    id: "paste",
    title: "Paste",
    icon: ClipboardPaste,
    keys: ["Mod+V"],
    native: true,
    when: mayCreate,
    run: async (workspace) => pasteIn(workspace, await readClipboard()),
  },
  {
    id: "duplicate",
    title: "Duplicate",
    icon: CopyPlus,
    keys: ["Mod+D"],
    ...onEach(mayCreate, (workspace, nodes) =>
      place(workspace, copyNodes(workspace.state.canvas, idsOf(nodes)), { x: 32, y: 32 }),
    ),
  },
  {
    id: "select-all",
    title: "Select all",
    icon: BoxSelect,
    keys: ["Mod+A"],
    run: (workspace) => workspace.select(workspace.state.canvas.nodes.keys()),
  },
  {
    id: "delete",
    title: "Delete",
    icon: Trash2,
    keys: ["Delete", "Backspace"],
    when: (workspace) => (workspace.state.edge ? workspace.may("edge.deleted") : deletable(workspace).length > 0),
    run: deleteSelection,
  },
];
