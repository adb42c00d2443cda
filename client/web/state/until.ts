import type { Workspace } from "./workspace.ts";

/** Resolves once `done` holds. It is asked now, and after each change of the workspace. */
export const until = ({ store }: Workspace, done: () => boolean): Promise<void> =>
  new Promise((resolve) => {
    const check = (): void => {
      if (!done()) return;
      unsubscribe();
      resolve();
    };
    const unsubscribe = store.subscribe(check);
    check();
  });
