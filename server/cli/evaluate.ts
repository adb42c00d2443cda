import type { Api } from "../../client/sdk/index.ts";
import { type Evaluation, evaluate } from "./evaluate/evaluation.ts";
import { reportOf } from "./evaluate/report.ts";
import { NO_MODEL } from "./evaluate/task.ts";
import { printable, printJson, printTable } from "./output.ts";
import { showProgress } from "./progress.ts";

type Flags = Omit<Evaluation, "file" | "models" | "keep"> & { json?: true; keep?: boolean; models?: string[] };

export async function evaluateCommand(api: Api, file: string | undefined, flags: Flags): Promise<void> {
  const { json, keep = false, models: named, ...options } = flags;
  const { roles, models: profiles } = await api.models();
  const asked: string[] = named ?? [roles.agent ?? "none"];
  const unknown = [...asked, ...(options.judge ? [options.judge] : [])].find(
    (name) => name !== "none" && !profiles.some((profile) => profile.name === name || profile.model === name),
  );
  const choices = [...profiles.map(({ name }) => name), "none"].join(", ");
  if (unknown) throw new Error(`There is no model profile "${unknown}". Use one of: ${choices}.`);
  const models = [...new Set(asked)].map((name) => (name === "none" ? NO_MODEL : name));
  const judge = options.judge ?? (roles.critic && !models.includes(roles.critic) ? roles.critic : undefined);
  if (judge && models.includes(judge)) console.error(printable(`"${judge}" judges its own work here.`));
  const results = await evaluate(api, { ...options, file, models, judge, keep }, showProgress);
  if (json) results.forEach(printJson);
  else printTable(reportOf(results, models));
}
