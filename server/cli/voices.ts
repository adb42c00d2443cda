import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../schema/refusal.ts";
import { voicesFolder } from "../agents/settings/settings.ts";
import { KOKORO, NARRATOR, readyFile } from "../creative/voices/kokoro.ts";
import { type DownloadProgress, loadModel, speak } from "../creative/voices/speak.ts";

const megabytes = (bytes: number): number => Math.round(bytes / 1e6);

/** The packages' install scripts only fetch libraries for graphics cards, which are not used. */
async function installPackages(folder: string): Promise<void> {
  await writeFile(join(folder, "package.json"), '{ "private": true }\n');
  // On Windows npm is a batch file, which only a shell can start.
  const command = `npm install ${KOKORO.package} --ignore-scripts --no-audit --no-fund --loglevel error`;
  const [code] = await once(spawn(command, { cwd: folder, shell: true, stdio: "inherit" }), "exit");
  if (code !== 0) throw new Error(`npm could not install ${KOKORO.package}. Mend what it reports, and run this again.`);
}

/** Prints a line for each tenth of the weights. */
function downloadReporter(): (progress: DownloadProgress) => void {
  let shown = 0;
  return ({ status, file = "", loaded = 0, total = 0 }) => {
    const percent = Math.floor((10 * loaded) / total) * 10;
    if (status !== "progress" || !file.endsWith(".onnx") || !(percent > shown)) return;
    shown = percent;
    console.log(`  ${percent}% of ${megabytes(total)} MB`);
  };
}

export async function installVoices(data: string): Promise<void> {
  const folder = voicesFolder(data);
  await mkdir(folder, { recursive: true });
  // An interrupted download leaves a part of a file, which would be taken for the whole.
  if (!existsSync(readyFile(folder))) await rm(join(folder, "models"), { recursive: true, force: true });
  await rm(readyFile(folder), { force: true });
  console.log(`Installing ${KOKORO.package} in ${folder}`);
  await installPackages(folder);
  console.log(`Downloading ${KOKORO.model} from Hugging Face`);
  await loadModel(folder, downloadReporter()).catch((error) => {
    throw new Error(`The model could not be loaded: ${messageOf(error)}. Check the connection, and run this again.`);
  });
  await speak(folder, { text: "Ready.", voice: NARRATOR, speed: 1 });
  await writeFile(readyFile(folder), `${KOKORO.package}\n`);
  console.log("The voices are ready. Restart the server to use them.");
}
