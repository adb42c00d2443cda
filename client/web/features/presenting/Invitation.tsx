import "./presenting.css";
import { X } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import type { Peer } from "../../../sdk/index.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { followPresenter } from "./presenters.ts";

/** Offers to follow someone who is presenting. Whoever already follows them on the canvas is taken along. */
export default function Invitation({ presenter }: { presenter: Peer }): ReactElement | undefined {
  const workspace = useWorkspace();
  const [isDismissed, setDismissed] = useState(false);
  const { deck, isFollowed } = useWatch(({ canvas, following }) => ({
    deck: canvas.nodes.get(presenter.presenting?.deck ?? ""),
    isFollowed: following === presenter.user.actor,
  }));
  useEffect(() => {
    if (isFollowed) followPresenter(workspace, presenter);
  }, [workspace, presenter, isFollowed]);
  if (isDismissed || !deck) return undefined;
  return (
    <div className="presenting-invitation floating row" role="status">
      <p className="clipped">
        {presenter.user.name} is presenting “{nameOf(deck)}”
      </p>
      <Button tone="primary" onClick={() => followPresenter(workspace, presenter)}>
        Follow
      </Button>
      <IconButton icon={X} label="Dismiss" onClick={() => setDismissed(true)} />
    </div>
  );
}
