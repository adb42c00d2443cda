import { type PointerEvent, type ReactElement, useRef, useState } from "react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { assetOf } from "../../../../projections/canvas/parts.ts";
import { freeSpot, type Point } from "../../../../projections/values/geometry.ts";
import { type Node, newId } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { startTool } from "../../state/runs.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { assetUrl } from "../../ui/urls.ts";
import { useAttempt } from "../../ui/use-attempt.ts";
import { assetsArrived } from "../editing/uploads.ts";
import { useToolForms } from "./MakeDialog.tsx";

const LONGEST_SIDE = 1024;
const TOOL = "generate_image";

/** The mask becomes a node of its own, white where the picture may change, so that the edit can be made again. */
export function MaskDialog({ node, onClose }: { node: Node; onClose(): void }): ReactElement {
  const workspace = useWorkspace();
  const { project, state } = workspace;
  const attemptOnce = useAttempt();
  const { hash = "", width = 1, height = 1 } = assetOf(state.canvas, node) ?? {};
  const scale = LONGEST_SIDE / Math.max(width, height);
  const size = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
  const maskCanvas = useRef<HTMLCanvasElement>(null);
  const last = useRef<Point>(undefined);
  const [brush, setBrush] = useState(80);
  const [isPainted, setPainted] = useState(false);
  const isMissing = useToolForms().forms?.every(({ id }) => id !== TOOL);

  function paint({ currentTarget, clientX, clientY, buttons, type, pointerId }: PointerEvent<HTMLCanvasElement>): void {
    const context = currentTarget.getContext("2d");
    const box = currentTarget.getBoundingClientRect();
    if (!context || buttons !== 1) return;
    if (type === "pointerdown") currentTarget.setPointerCapture(pointerId);
    const to = { x: ((clientX - box.x) * size.width) / box.width, y: ((clientY - box.y) * size.height) / box.height };
    const from = (type !== "pointerdown" && last.current) || to;
    Object.assign(context, { strokeStyle: "white", lineWidth: brush, lineCap: "round" }).stroke(
      new Path2D(`M${from.x} ${from.y}L${to.x + 0.01} ${to.y}`),
    );
    last.current = to;
    setPainted(true);
  }

  function clear(): void {
    maskCanvas.current?.getContext("2d")?.reset();
    setPainted(false);
  }

  async function edit(prompt: string): Promise<void> {
    const opaque = new OffscreenCanvas(size.width, size.height);
    if (maskCanvas.current) opaque.getContext("2d", { alpha: false })?.drawImage(maskCanvas.current, 0, 0);
    const asset = await project.api.upload(project.id, await opaque.convertToBlob(), "mask.png");
    await assetsArrived(project, [asset]);
    const mask = newId();
    const box = { ...node, x: node.x - node.width / 2 - 48, width: node.width / 2, height: node.height / 2 };
    const place = { ...freeSpot(state.canvas.nodes.values(), box), width: box.width, height: box.height };
    await workspace.propose([
      { type: "node.created", data: { id: mask, kind: "image", ...place, title: "Mask", outputs: [asset.hash] } },
    ]);
    await startTool(workspace, TOOL, { image: node.id, mask, prompt, replaces: node.id });
    onClose();
  }

  return (
    <Dialog title={`Edit part of ${nameOf(node)}`} width={900} unsaved={isPainted} onClose={onClose}>
      <div className="mask">
        <img src={assetUrl(project.id, hash, 1280)} alt="" {...size} />
        <canvas
          ref={maskCanvas}
          {...size}
          aria-label="Paint over what may change"
          onPointerDown={paint}
          onPointerMove={paint}
        />
      </div>
      {isMissing && (
        <p className="problem">
          This server has no image service. Run “pentimento doctor” there to see how to add one.
        </p>
      )}
      <form
        className="row wrap settings-row"
        onSubmit={(event) => {
          event.preventDefault();
          void attemptOnce(() => edit(`${new FormData(event.currentTarget).get("prompt")}`));
        }}
      >
        <label className="field grow">
          What should be in the painted part?
          <input name="prompt" required />
        </label>
        <label className="field">
          Brush
          <input
            type="range"
            min={10}
            max={240}
            value={brush}
            onChange={({ target }) => setBrush(target.valueAsNumber)}
          />
        </label>
        <Button onClick={clear}>Clear</Button>
        <Button type="submit" tone="primary" disabled={!isPainted || isMissing}>
          Edit, at a cost
        </Button>
      </form>
    </Dialog>
  );
}
