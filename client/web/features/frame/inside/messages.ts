/** What the app and a frame say to each other. */

/** A document to show. The frame has no network, so each file that the HTML names comes with it, by address. */
export interface FrameUpdate {
  html: string;
  files: Map<string, Blob>;
  runsScripts: boolean;
}

export type FrameReport = { type: "ready" };
