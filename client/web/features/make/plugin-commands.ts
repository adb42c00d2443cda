import { Hammer } from "lucide-react";
import type { Command } from "../../state/command.ts";
import type { Workspace } from "../../state/workspace.ts";
import { toolFormsIn } from "./tool-forms.ts";

/** A command for each tool that a plugin adds. */
export function pluginCommands({ offered: { manifest, grant } }: Workspace): Command[] {
  const tools = manifest.tools.filter(({ plugin }) => plugin);
  return toolFormsIn({ ...manifest, tools, scripts: [] }, grant).map(({ id, name }) => ({
    id,
    title: name,
    icon: Hammer,
    when: (workspace) => workspace.may("run.started"),
    run: (workspace) => workspace.set({ dialog: "make", form: id }),
  }));
}
