import { newId } from "../../sdk/index.ts";
import { counted } from "../ui/format.tsx";
import { dismiss, notify } from "../ui/notices.tsx";
import type { Workspace } from "./workspace.ts";

/** For a project that the user has left. Shows a notice until its uploads have ended and their nodes have been sent. */
export async function finishUploads({ store, state, project }: Workspace): Promise<void> {
  const id = newId();
  const files = counted(state.uploads.length, "file");
  notify({
    id,
    text: `Still uploading ${files} to “${project.canvas.project.name}”. Keep this tab open.`,
    pending: true,
  });
  const until = (done: () => boolean): Promise<void> =>
    new Promise((resolve) => {
      const check = (): void => {
        if (!done()) return;
        unsubscribe();
        resolve();
      };
      const unsubscribe = store.subscribe(check);
      check();
    });
  await until(() => store.getState().uploads.length === 0);
  // Offline, the nodes wait in local storage until the project is next opened.
  await until(() => project.pending === 0 || project.status !== "online");
  dismiss(id);
}
