import { Pencil, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import { type Memory, newId } from "../../../sdk/index.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { ask } from "../../ui/ask.tsx";
import { IconButton } from "../../ui/Button.tsx";
import { capitalized, When } from "../../ui/format.tsx";
import { attempt } from "../../ui/notices.tsx";
import { Problem } from "../../ui/Problem.tsx";
import { useLoad, useReload } from "../../ui/use-load.ts";
import { MessageField } from "./MessageField.tsx";

interface MemoryListProps {
  title: string;
  /** Null for the person's own. */
  project: string | null;
  memories: Memory[];
  editable: boolean;
  onChange?(): void;
}

function MemoryList({ title, project, memories, editable, onChange }: MemoryListProps): ReactElement {
  const { api } = useWorkspace().project;
  async function edit({ id, kind, text: value }: Memory): Promise<void> {
    const text = await ask({
      title: "Edit the memory",
      field: { label: capitalized(kind), value, maxLength: 1_000 },
      action: "Save",
    });
    if (text) await api.remember(project, { id, kind, text }).then(onChange);
  }
  return (
    <section className="stack" aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {memories.map((memory) => (
          <li key={memory.id} className="row memory">
            <div className="grow">
              <p dir="auto">{memory.text}</p>
              <p className="muted small">
                {capitalized(memory.kind)} · <When at={memory.at} />
              </p>
            </div>
            {editable && (
              <>
                <IconButton icon={Pencil} label="Edit" onClick={() => attempt(() => edit(memory))} />
                <IconButton
                  icon={Trash2}
                  label="Forget"
                  onClick={() => attempt(() => api.forget(project, memory.id).then(onChange))}
                />
              </>
            )}
          </li>
        ))}
      </ul>
      {editable && (
        <MessageField
          name={`memory ${title}`}
          label="Something to remember"
          hint="Something to remember"
          onSend={(text) =>
            api.remember(project, { id: newId(), kind: project ? "decision" : "preference", text }).then(onChange)
          }
        />
      )}
    </section>
  );
}

export function Memories(): ReactElement {
  const workspace = useWorkspace();
  const { project } = workspace;
  const [version, reload] = useReload();
  const own = useLoad(() => project.api.memories(null), [version]);
  const shared = useWatch(() => [...project.canvas.memories.values()]);
  return (
    <div className="stack panel-body">
      <p className="muted">Agents are told these at the start of every run.</p>
      <MemoryList
        title="This project"
        project={project.id}
        memories={shared}
        editable={workspace.hasPermission("memory.saved")}
      />
      <MemoryList title="Your preferences" project={null} memories={own.value ?? []} editable onChange={reload} />
      <Problem error={own.error} />
    </div>
  );
}
