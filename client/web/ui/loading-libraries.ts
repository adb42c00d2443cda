import { create } from "zustand";
import { Pending } from "../../../projections/values/pending.ts";

/** Counts the libraries that have arrived for drawings that waited on them. A component that reads it draws again then. */
export const useLibraries = create<number>(() => 0);

export const noteLibraryLoaded = (): void => useLibraries.setState((count) => count + 1);

/** What `draw` gives, or nothing while a library that it needs is loading. */
export function unlessPending<Result>(draw: () => Result): Result | undefined {
  try {
    return draw();
  } catch (error) {
    if (!(error instanceof Pending)) throw error;
    error.ready.then(noteLibraryLoaded, reportError);
  }
}
