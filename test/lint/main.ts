import { readdirSync, readFileSync } from "node:fs";
import { structureFaults } from "./structure.ts";

const files = ["schema", "projections", "events", "server", "client"]
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file.replaceAll("\\", "/")}`),
  )
  .filter((file) => /\.tsx?$/.test(file));
const faults = structureFaults(Object.fromEntries(files.map((file) => [file, readFileSync(file, "utf8")])));

console.log(faults.join("\n") || `The structure of ${files.length} files holds.`);
process.exitCode = Math.sign(faults.length);
