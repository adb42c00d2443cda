import { type ReactElement, useState } from "react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { assetOf } from "../../../../projections/canvas/parts.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { useAttempt } from "../../ui/use-attempt.ts";
import { type CropArea, CropField } from "./CropField.tsx";
import { transform } from "./commands.ts";

export function CropDialog({ node, onClose }: { node: Node; onClose(): void }): ReactElement {
  const workspace = useWorkspace();
  const attemptOnce = useAttempt();
  const [crop, setCrop] = useState<CropArea>();
  const picture = assetOf(workspace.state.canvas, node);
  return (
    <Dialog title={`Crop ${nameOf(node)}`} width={900} unsaved={crop !== undefined} onClose={onClose}>
      <p className="muted crop-hint" tabIndex={-1} data-start>
        Drag a box or its corners, or Tab to them and use the arrow keys. The original is kept as a version.
      </p>
      {picture && <CropField picture={picture} value={crop} onChange={setCrop} />}
      <div className="row dialog-actions">
        <Button
          tone="primary"
          disabled={!crop}
          onClick={() => attemptOnce(() => transform(workspace, node, { crop }).then(onClose))}
        >
          Crop
        </Button>
      </div>
    </Dialog>
  );
}
