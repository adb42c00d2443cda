import { loadPlugins } from "../agents/plugins/load.ts";
import { readAgentSettings } from "../agents/settings/settings.ts";
import { BUILT_IN } from "../built-in.ts";

export async function doctor(data: string): Promise<void> {
  const settings = readAgentSettings(data, process.env);
  const byAdvice = new Map<string | undefined, string[]>();
  const plugins = [...BUILT_IN, ...(await loadPlugins(settings.plugins, data))];
  for (const tool of plugins.flatMap(({ tools = [] }) => tools)) {
    const advice = await tool.lacks?.(settings);
    byAdvice.set(advice, [...(byAdvice.get(advice) ?? []), tool.name]);
  }
  console.log(`Ready: ${byAdvice.get(undefined)?.join(", ")}`);
  for (const [advice, names] of byAdvice) if (advice) console.log(`\nLeft out: ${names.join(", ")}\n  ${advice}`);
  console.log(byAdvice.size > 1 ? "\nRestart the server after a change." : "\nNothing is missing.");
}
