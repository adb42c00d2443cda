import {
  ChartColumn,
  Copy,
  Eraser,
  Flag,
  GitFork,
  GitPullRequestArrow,
  Globe,
  History,
  Route,
  TextCursorInput,
  Users,
} from "lucide-react";
import { type Command, type CommandList, idsOf, onEach } from "../../state/command.ts";
import { insightsLink, navigate } from "../../state/route.ts";
import type { Workspace } from "../../state/workspace.ts";
import { notify } from "../../ui/notices.tsx";
import { saveFile } from "../../ui/transfer.ts";
import { bringToOrigin, erase, nameCheckpoint, restore } from "../history/actions.ts";
import { exportCommands } from "../make/exports.ts";
import { askName, copyProject, forkProject } from "../projects/actions.ts";

const nameOfProject = ({ project }: Workspace): string => project.canvas.project.name;

export const PROJECT: (Command | CommandList)[] = [
  { id: "share", title: "Share", icon: Users, run: (workspace) => workspace.set({ dialog: "share" }) },
  {
    id: "publications",
    title: "Published links",
    icon: Globe,
    run: (workspace) => workspace.set({ dialog: "publications" }),
  },
  {
    id: "rename-project",
    title: "Rename the project",
    icon: TextCursorInput,
    when: (workspace) => workspace.may("project.renamed"),
    async run(workspace) {
      const name = await askName(nameOfProject(workspace));
      if (name) await workspace.propose([{ type: "project.renamed", data: { name } }]);
    },
  },
  {
    id: "checkpoint",
    title: "Name a checkpoint",
    icon: Flag,
    when: (workspace) => workspace.hasPermission("checkpoint.created"),
    run: nameCheckpoint,
  },
  {
    id: "fork",
    title: "Fork the project",
    icon: GitFork,
    when: ({ mayFork }) => mayFork,
    run(workspace) {
      const { project, state } = workspace;
      return forkProject(project.api, { id: project.id, name: nameOfProject(workspace) }, state.past?.canvas.seq);
    },
  },
  {
    id: "copy-project",
    title: "Copy the project without its history",
    icon: Copy,
    when: ({ mayFork, state }) => mayFork && !state.past,
    run: (workspace) =>
      copyProject(workspace.project.api, { id: workspace.project.id, name: nameOfProject(workspace) }),
  },
  (workspace) => exportCommands(workspace),
  {
    id: "trajectory",
    title: "Download the trajectory",
    icon: Route,
    async run(workspace) {
      const { api, id } = workspace.project;
      const file = await (await api.trajectory(id)).blob();
      if (file.size > 0) await saveFile(new Response(file), `${nameOfProject(workspace)}.jsonl`);
      else notify({ text: "A trajectory holds agents' steps, and no agent has worked in this project yet." });
    },
  },
  {
    id: "insights",
    title: "Insights and training data",
    icon: ChartColumn,
    run: ({ project }) => navigate(insightsLink(project.id)),
  },
];

export const RECOVER: Command[] = [
  {
    id: "restore-nodes",
    title: "Restore to this state",
    icon: History,
    ...onEach(
      (workspace) => workspace.state.past !== undefined && workspace.hasPermission("node.updated"),
      (workspace, nodes) => restore(workspace, idsOf(nodes)),
    ),
  },
  {
    id: "erase",
    title: "Erase from the history",
    icon: Eraser,
    when: (workspace) => workspace.soleSelected !== undefined && workspace.hasPermission("content.erased"),
    run: (workspace) => erase(workspace, { node: workspace.soleSelected?.id }),
  },
  {
    id: "bring-back",
    title: "Bring back to the original",
    icon: GitPullRequestArrow,
    ...onEach(
      ({ project }) => project.canvas.project.forkedFrom !== undefined,
      (workspace, nodes) => bringToOrigin(workspace, idsOf(nodes)),
    ),
  },
];
