import { HOME } from "./mount.ts";

/** A module that is loaded on demand, after the first load. */
export interface OnDemand<Module> {
  loaded?: Module;
  load(): Promise<Module>;
}

export function onDemand<Module>(importIt: () => Promise<Module>): OnDemand<Module> {
  let loading: Promise<Module> | undefined;
  async function fetchIt(): Promise<Module> {
    // Browsers never retry a failed import, so check that the server is reachable before starting one.
    const reached = await fetch(HOME, { method: "HEAD" }).then(
      ({ ok }) => ok,
      () => false,
    );
    if (!reached) {
      loading = undefined;
      throw new Error("The server cannot be reached, and this part of the app has yet to be loaded from it.");
    }
    part.loaded = await importIt().catch((cause) => {
      throw new Error("This part of the app did not load. It may have been updated, so reload the page.", { cause });
    });
    return part.loaded;
  }
  const part: OnDemand<Module> = { load: () => (loading ??= fetchIt()) };
  return part;
}
