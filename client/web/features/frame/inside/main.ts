import { FrameEditor } from "./editor.ts";
import type { FrameReport, FrameUpdate } from "./messages.ts";
import { parse, showRunning, showStill } from "./show.ts";

/** The script that runs inside a frame. It is bundled alone, and imports nothing of the app's state. */

// The app's origin is not known here, and only the parent receives this.
const report = (message: FrameReport): void => parent.postMessage(message, "*");

let editor: FrameEditor | undefined;

addEventListener("message", ({ source, data }: MessageEvent<FrameUpdate>) => {
  if (source !== parent) return;
  const { editing } = data;
  if (editing) {
    editor ??= new FrameEditor({ ...data, editing }, report);
    editor.receive({ ...data, editing });
  } else (data.runsScripts ? showRunning : showStill)(parse(data));
});
addEventListener("click", (event) => event.preventDefault());
report({ type: "ready" });
