import { nameOf } from "../../../../projections/canvas/naming.ts";
import { clip } from "../../../../projections/values/excerpt.ts";
import type { Erasure, ErasureTarget } from "../../../../schema/erasure.ts";
import type { Canvas } from "../../../sdk/index.ts";
import type { Workspace } from "../../state/workspace.ts";
import { confirmed } from "../../ui/ask.tsx";
import { counted } from "../../ui/format.tsx";
import { dismiss, notify } from "../../ui/notices.tsx";

const NAMED = 5;
const PROGRESS = "erasing";

function nameIn({ nodes, comments }: Canvas, { node = "", comment = "" }: ErasureTarget): string | undefined {
  const [card, remark] = [nodes.get(node), comments.get(comment)];
  return card ? `“${nameOf(card)}”` : remark && `the comment “${clip(remark.text, 40)}”`;
}

const listed = (names: string[]): string =>
  new Intl.ListFormat("en").format(
    names.length > NAMED ? [...names.slice(0, NAMED), `${names.length - NAMED} more`] : names,
  );

/** Sentences on what else happened, and where the content may remain. */
function remarksOn(canvas: Canvas, { stopped, quotedIn, forks }: Erasure): string[] {
  const present = quotedIn.flatMap((other) => nameIn(canvas, other) ?? []);
  const deleted = quotedIn.length - present.length;
  const others = [...present, ...(deleted > 0 ? [`${counted(deleted, "deleted item")} in the history`] : [])];
  const projects = forks.map(({ name, owners }) =>
    name ? `“${name}”` : `a project of ${owners[0] ?? "the administrator"}`,
  );
  return [
    stopped.length > 0 && `It stopped ${counted(stopped.length, "run")}.`,
    others.length > 0 && `Some of its words or files are also in ${listed(others)}.`,
    projects.length > 0 && `It is still in ${listed(projects)}, and has to be erased there too.`,
  ].filter((remark) => remark !== false);
}

export async function erase({ project, state }: Workspace, target: ErasureTarget): Promise<void> {
  const what = target.node === undefined ? "This comment goes" : "This node goes, with its files and comments,";
  const detail = `${what} from the canvas and the whole history, for everyone. So do its words in agents' steps and prompts, and agents at work are stopped. This cannot be undone. If it held a password or a key, change that too.`;
  const title = `Erase ${nameIn(state.canvas, target)} for good?`;
  if (!(await confirmed({ title, detail, action: "Erase for good", danger: true }))) return;
  notify({ id: PROGRESS, text: "Erasing it from the history…", pending: true });
  const erasure = await project.api.erase(project.id, target).finally(() => dismiss(PROGRESS));
  const remarks = remarksOn(project.canvas, erasure);
  notify({ text: ["Erased from the history.", ...remarks].join(" "), pending: remarks.length > 0 });
}
