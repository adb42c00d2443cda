import "./pictures.css";
import { Eraser, Redo2, Undo2 } from "lucide-react";
import { type ReactElement, useLayoutEffect, useState } from "react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { assetOf } from "../../../../projections/canvas/parts.ts";
import type { Asset } from "../../../../schema/asset.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { assetUrl } from "../../ui/urls.ts";
import { useAttempt } from "../../ui/use-attempt.ts";
import { InkCanvas } from "./InkCanvas.tsx";
import { saveDrawing } from "./save-drawing.ts";
import { flatten, type Stroke } from "./strokes.ts";

const BLANK = { width: 1536, height: 1024 };
const COLORS = {
  Black: "#1b1a1f",
  Red: "#e5372e",
  Yellow: "#f6c51c",
  Green: "#2c9a4b",
  Blue: "#2467e0",
  White: "#ffffff",
};
/** In thousandths of the picture's longer side, so that a line looks the same on any picture. */
const WIDTHS = { Thin: 3, Medium: 8, Thick: 22 };
const ERASER_SCALE = 3;

/** The picture at full size. Browsers cannot all decode HEIC or TIFF, so those come as the server's largest copy. */
async function load(project: string, { hash, type }: Asset): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = assetUrl(project, hash, /hei|tiff/.test(type) ? 4032 : undefined);
  await image.decode().catch((cause) => {
    throw new Error("The picture did not load. Your marks are still here, so try again.", { cause });
  });
  return image;
}

/** A pen, on a blank card or over a picture. The drawing outlives any change to that picture's node. */
export function DrawDialog({ over, onClose }: { over?: Node; onClose(): void }): ReactElement {
  const workspace = useWorkspace();
  const { project } = workspace;
  const attemptOnce = useAttempt();
  const [original] = useState(over);
  const picture = original && assetOf(project.canvas, original);
  const { width, height } = { ...BLANK, ...picture };
  const [{ strokes, undone }, setHistory] = useState<Record<"strokes" | "undone", Stroke[]>>({
    strokes: [],
    undone: [],
  });
  const [color, setColor] = useState(picture ? COLORS.Red : COLORS.Black);
  const [thickness, setThickness] = useState(WIDTHS.Medium);
  const [erases, setErases] = useState(false);
  const line = (thickness * Math.max(width, height)) / 1000;
  const hasInk = strokes.some((stroke) => stroke.color);

  const undo = (): void => setHistory({ strokes: strokes.slice(0, -1), undone: [...undone, ...strokes.slice(-1)] });
  const redo = (): void => setHistory({ strokes: [...strokes, ...undone.slice(-1)], undone: undone.slice(0, -1) });
  function pickColor(picked: string): void {
    setColor(picked);
    setErases(false);
  }
  function press(event: KeyboardEvent): void {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) redo();
    else undo();
  }
  useLayoutEffect(() => {
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
  async function save(): Promise<void> {
    const type = /jpeg|hei/.test(picture?.type ?? "") ? "image/jpeg" : "image/png";
    const file = await flatten(strokes, { width, height }, picture && (await load(project.id, picture)), type);
    const id = await saveDrawing(workspace, file, original);
    onClose();
    workspace.goToNode(id);
  }

  return (
    <Dialog title={original ? `Mark up ${nameOf(original)}` : "Draw"} width={900} unsaved={hasInk} onClose={onClose}>
      <div className="row wrap picture-tools" role="toolbar" aria-label="Pen" tabIndex={-1} data-start>
        {Object.entries(COLORS).map(([name, each]) => (
          <button
            key={name}
            type="button"
            className="pen-color"
            style={{ background: each }}
            aria-label={name}
            aria-pressed={!erases && each === color}
            onClick={() => pickColor(each)}
          />
        ))}
        <input
          type="color"
          aria-label="Another colour"
          value={color}
          onChange={({ target }) => pickColor(target.value)}
        />
        {Object.entries(WIDTHS).map(([name, each]) => (
          <Button key={name} tone="quiet" aria-pressed={each === thickness} onClick={() => setThickness(each)}>
            {name}
          </Button>
        ))}
        <IconButton icon={Eraser} label="Eraser" aria-pressed={erases} onClick={() => setErases(!erases)} />
        <IconButton
          icon={Undo2}
          label="Undo the stroke"
          data-repeats
          aria-disabled={strokes.length === 0}
          onClick={undo}
        />
        <IconButton
          icon={Redo2}
          label="Redo the stroke"
          data-repeats
          aria-disabled={undone.length === 0}
          onClick={redo}
        />
      </div>
      <div className="picture-stage" data-blank={picture ? undefined : ""} style={{ "--ratio": width / height }}>
        {picture && <img src={assetUrl(project.id, picture.hash, 1280)} alt="" />}
        <InkCanvas
          size={{ width, height }}
          strokes={strokes}
          pen={erases ? { width: line * ERASER_SCALE } : { color, width: line }}
          onStroke={(stroke) => setHistory({ strokes: [...strokes, stroke], undone: [] })}
        />
      </div>
      <div className="row dialog-actions">
        <Button tone="primary" disabled={!hasInk} onClick={() => attemptOnce(save)}>
          {original ? "Save as a new version" : "Add to the canvas"}
        </Button>
      </div>
    </Dialog>
  );
}
