import type { ReactElement } from "react";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { Help } from "../features/commands/Help.tsx";
import { Palette } from "../features/commands/Palette.tsx";
import { Discussion } from "../features/comments/Discussion.tsx";
import { Compare } from "../features/inspector/Compare.tsx";
import { UseStrategy } from "../features/library/UseStrategy.tsx";
import { Publications } from "../features/publishing/Publications.tsx";
import { Share } from "../features/share/Share.tsx";
import { useWatch, useWorkspace } from "../state/context.ts";
import { Dialog } from "../ui/Dialog.tsx";

export default function Dialogs(): ReactElement | undefined {
  const workspace = useWorkspace();
  const { dialog, thread, node } = useWatch(({ dialog, thread }) => ({
    dialog,
    thread,
    node: dialog && workspace.soleSelected,
  }));
  const onClose = (): void => workspace.set({ dialog: undefined });
  switch (dialog) {
    case "palette":
      return <Palette onClose={onClose} />;
    case "help":
      return <Help onClose={onClose} />;
    case "share":
    case "share-agent":
      return <Share first={dialog === "share" ? "human" : "agent"} onClose={onClose} />;
    case "strategy":
      return <UseStrategy onClose={onClose} />;
    case "compare":
      return <Compare onClose={onClose} />;
    case "publications":
      return <Publications onClose={onClose} />;
    case "discussion":
      return (
        node && (
          <Dialog title={nameOf(node)} width={1240} onClose={onClose}>
            <Discussion node={node} thread={thread} />
          </Dialog>
        )
      );
  }
}
