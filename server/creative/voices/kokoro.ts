import { existsSync } from "node:fs";
import { join } from "node:path";
import type { VoiceList } from "../../../projections/render/film/casting.ts";
import type { AgentSettings } from "../../agents/settings/settings.ts";

/** The speech model that runs on this computer. `pentimento voices` installs it in a folder beside the data. */

export const KOKORO = {
  package: "kokoro-js@1.2.1",
  model: "onnx-community/Kokoro-82M-v1.0-ONNX",
  dtype: "fp32",
};

export const NARRATOR = "af_heart";
export const CHARACTERS: VoiceList = {
  female: ["af_bella", "bf_emma", "af_sarah", "af_kore", "bf_isabella", "af_aoede"],
  male: ["am_michael", "bm_george", "am_fenrir", "bm_fable", "am_puck", "bm_lewis"],
};

/** Written last, once the model has spoken. An installation that was interrupted has none. */
export const readyFile = (folder: string): string => join(folder, "ready");

export const lacksVoices = ({ voices }: AgentSettings): string | undefined =>
  voices && existsSync(readyFile(voices)) ? undefined : "Run `pentimento voices` to install voices on this computer.";
