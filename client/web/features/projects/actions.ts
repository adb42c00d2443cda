import { clip } from "../../../../projections/values/excerpt.ts";
import { type Api, newId, type ProjectSummary } from "../../../sdk/index.ts";
import { navigate, projectLink } from "../../state/route.ts";
import { ask, confirmed } from "../../ui/ask.tsx";

const MAX_NAME = 200;
const FORK_SUFFIX = " (fork)";
const COPY_SUFFIX = " (copy)";

type Named = Pick<ProjectSummary, "id" | "name">;

export async function createProject(api: Api): Promise<void> {
  const name = await ask({ title: "New project", field: { label: "Name", value: "Untitled" }, action: "Create" });
  if (name) navigate(projectLink((await api.createProject(name)).id));
}

export async function openDemo(api: Api): Promise<void> {
  const { id }: ProjectSummary = await (await api.request("POST", ["demos"])).json();
  navigate(projectLink(id));
}

export function importProject(api: Api, file: File): Promise<ProjectSummary> {
  const name = file.name.replace(/\.(canvas|json|zip)$/i, "").trim();
  const format = /\.zip$/i.test(file.name) ? "json-canvas-zip" : "json-canvas";
  return api.importProject(file, name.slice(0, MAX_NAME).toWellFormed() || "Imported canvas", format);
}

export const askName = (name: string): Promise<string | undefined> =>
  ask({ title: "Rename project", field: { label: "Name", value: name }, action: "Rename" });

export async function renameProject(api: Api, { id, name }: Named): Promise<void> {
  const next = await askName(name);
  const events = [{ type: "project.renamed", data: { name: next } }];
  if (next) await api.request("POST", ["projects", id, "proposals"], { json: { id: newId(), events } });
}

export async function forkProject(api: Api, project: Named, at?: number): Promise<void> {
  const name = await ask({
    title: at === undefined ? "Fork project" : `Fork from event ${at}`,
    detail: "A fork has the same canvas and history, and none of the members. You can bring its nodes back later.",
    field: { label: "Name", value: clip(project.name, MAX_NAME - FORK_SUFFIX.length) + FORK_SUFFIX },
    action: "Fork",
  });
  if (name) navigate(projectLink((await api.fork(project.id, { name, at })).id));
}

export async function copyProject(api: Api, project: Named): Promise<void> {
  const name = await ask({
    title: "Copy without history",
    detail: "The copy has the canvas and its files. It has no history, comments, members, runs or memories.",
    field: { label: "Name", value: clip(project.name, MAX_NAME - COPY_SUFFIX.length) + COPY_SUFFIX },
    action: "Copy",
  });
  if (name) navigate(projectLink((await api.copy(project.id, { name })).id));
}

export async function deleteProject(api: Api, { id, name }: Named): Promise<void> {
  const detail = "Its canvas, history and files go for good, for every member. Its forks stay.";
  if (await confirmed({ title: `Delete “${name}”?`, detail, action: "Delete", danger: true }))
    await api.deleteProject(id);
}
