import { newId } from "../../sdk/index.ts";
import { counted } from "../ui/format.tsx";
import { dismiss, notify } from "../ui/notices.tsx";
import { until } from "./until.ts";
import type { Workspace } from "./workspace.ts";

/** For a project that the user has left. Shows a notice until its uploads have ended and their nodes have been sent. */
export async function finishUploads(workspace: Workspace): Promise<void> {
  const { store, state, project } = workspace;
  const id = newId();
  const files = counted(state.uploads.length, "file");
  notify({
    id,
    text: `Still uploading ${files} to “${project.canvas.project.name}”. Keep this tab open.`,
    pending: true,
  });
  await until(workspace, () => store.getState().uploads.length === 0);
  // Offline, the nodes wait in local storage until the project is next opened.
  await until(workspace, () => project.pending === 0 || project.status !== "online");
  dismiss(id);
}
