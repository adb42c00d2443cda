import { X } from "lucide-react";
import type { ReactElement } from "react";
import { AgentPanel } from "../features/agent/AgentPanel.tsx";
import { commandById } from "../features/commands/commands.ts";
import { Threads } from "../features/comments/Threads.tsx";
import { Tour } from "../features/demo/Tour.tsx";
import { HistoryPanel } from "../features/history/HistoryPanel.tsx";
import { Inspector } from "../features/inspector/Inspector.tsx";
import { useWorkspace } from "../state/context.ts";
import type { PanelName } from "../state/state.ts";
import { IconButton } from "../ui/Button.tsx";

function Comments(): ReactElement {
  const workspace = useWorkspace();
  return (
    <Threads
      onShow={(thread) => {
        workspace.goToNode(thread.node);
        workspace.set({ dialog: "discussion", thread });
      }}
    />
  );
}

const CONTENTS: Record<PanelName, () => ReactElement> = {
  demo: Tour,
  agent: AgentPanel,
  inspector: Inspector,
  comments: Comments,
  history: HistoryPanel,
};

export default function Panel({ name }: { name: PanelName }): ReactElement {
  const workspace = useWorkspace();
  const { title } = commandById(name);
  const Contents = CONTENTS[name];
  return (
    <aside className="panel" aria-label={title}>
      <header className="row">
        <h2 className="grow">{title}</h2>
        <IconButton icon={X} label="Close the panel" onClick={() => workspace.set({ panel: undefined })} />
      </header>
      {name === "agent" ? (
        <Contents />
      ) : (
        <div className="stack panel-body">
          <Contents />
        </div>
      )}
    </aside>
  );
}
