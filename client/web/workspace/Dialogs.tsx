import type { ReactElement } from "react";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { Help } from "../commands/Help.tsx";
import { Palette } from "../commands/Palette.tsx";
import { Discussion } from "../comments/Discussion.tsx";
import { Compare } from "../inspector/Compare.tsx";
import { UseStrategy } from "../library/UseStrategy.tsx";
import { ReviewLink, Share } from "../share/Share.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { useWatch, useWorkspace } from "./context.ts";

export default function Dialogs(): ReactElement | undefined {
  const workspace = useWorkspace();
  const { dialog, thread, node } = useWatch(({ dialog, thread }) => ({
    dialog,
    thread,
    node: dialog && workspace.only,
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
    case "review-link":
      return node && <ReviewLink node={node} onClose={onClose} />;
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
