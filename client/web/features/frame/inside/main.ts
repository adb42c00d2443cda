import type { FrameReport, FrameUpdate } from "./messages.ts";
import { parse, showRunning, showStill } from "./show.ts";

/** The script that runs inside a frame. It is bundled alone, and imports nothing of the app's state. */

// The app's origin is not known here, and only the parent receives this.
const report = (message: FrameReport): void => parent.postMessage(message, "*");

addEventListener("message", ({ source, data }: MessageEvent<FrameUpdate>) => {
  if (source !== parent) return;
  (data.runsScripts ? showRunning : showStill)(parse(data));
});
addEventListener("click", (event) => event.preventDefault());
report({ type: "ready" });
