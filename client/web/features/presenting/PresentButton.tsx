import { Eye, Presentation } from "lucide-react";
import type { ReactElement } from "react";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { followPresenter, present, presenterIn } from "./presenters.ts";

/** Presents from this slide. While someone else presents, it also offers to follow them. */
export function PresentButton({ deck, slide }: { deck: string; slide?: string }): ReactElement {
  const workspace = useWorkspace();
  const presenter = useWatch((state) => presenterIn(state));
  return (
    <>
      {presenter && (
        <Button icon={Eye} onClick={() => followPresenter(workspace, presenter)}>
          Follow {presenter.user.name}
        </Button>
      )}
      <Button icon={Presentation} disabled={!slide} onClick={() => present(workspace, deck, slide)}>
        Present
      </Button>
    </>
  );
}
