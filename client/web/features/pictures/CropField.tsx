import "react-image-crop/dist/ReactCrop.css";
import "./pictures.css";
import { type ReactElement, useState } from "react";
import { type PercentCrop, ReactCrop } from "react-image-crop";
import * as z from "zod";
import type { Asset } from "../../../../schema/asset.ts";
import { useWorkspace } from "../../state/context.ts";
import { Button } from "../../ui/Button.tsx";
import { assetUrl } from "../../ui/urls.ts";

/** A part of a picture, in its own pixels. */
export const CropArea = z.object({ left: z.number(), top: z.number(), width: z.number(), height: z.number() });
export type CropArea = z.infer<typeof CropArea>;
type PictureSize = Pick<CropArea, "width" | "height">;

const SHAPES = { Free: undefined, Square: 1, "4:3": 4 / 3, "3:2": 3 / 2, "16:9": 16 / 9, "4:5": 4 / 5, "9:16": 9 / 16 };

const between = (least: number, value: number, most: number): number =>
  Math.max(least, Math.min(Math.round(value), most));

/** In whole pixels, and inside the picture. */
function confined(area: CropArea, size: PictureSize): CropArea {
  const [width, height] = [between(1, area.width, size.width), between(1, area.height, size.height)];
  const [left, top] = [between(0, area.left, size.width - width), between(0, area.top, size.height - height)];
  return { left, top, width, height };
}

/** The largest area of that shape, in the middle. */
function largest(aspect: number, size: PictureSize): CropArea {
  const width = Math.min(size.width, size.height * aspect);
  const height = width / aspect;
  return { left: (size.width - width) / 2, top: (size.height - height) / 2, width, height };
}

interface CropProps {
  picture: Asset;
  /** Nothing stands for the whole picture. */
  value?: CropArea;
  onChange(area: CropArea | undefined): void;
}

export function CropField({ picture, value, onChange }: CropProps): ReactElement {
  const { project } = useWorkspace();
  const { width = 1, height = 1 } = picture;
  const size = { width, height };
  const [aspect, setAspect] = useState<number>();
  const area = value ?? { left: 0, top: 0, ...size };
  const [x, y] = [100 / width, 100 / height];

  function choose(wanted: CropArea, shape?: number): void {
    const next = confined(shape ? { ...wanted, height: Math.round(wanted.width) / shape } : wanted, size);
    onChange(next.width === width && next.height === height ? undefined : next);
  }
  function drag(crop: PercentCrop): void {
    if (crop.width === 0 || crop.height === 0) return;
    choose({ left: crop.x / x, top: crop.y / y, width: crop.width / x, height: crop.height / y }, aspect);
  }
  function chooseShape(shape?: number): void {
    setAspect(shape);
    if (shape) choose(largest(shape, size), shape);
  }
  function typeSide(side: keyof PictureSize, pixels: number): void {
    setAspect(undefined);
    if (pixels > 0) choose({ ...area, [side]: pixels });
  }

  return (
    <div className="stack">
      <div className="picture-stage" data-whole={value ? undefined : ""} style={{ "--ratio": width / height }}>
        <ReactCrop
          crop={{ unit: "%", x: area.left * x, y: area.top * y, width: area.width * x, height: area.height * y }}
          aspect={aspect}
          ruleOfThirds
          onChange={(_, crop) => drag(crop)}
        >
          <img src={assetUrl(project.id, picture.hash, 1280)} alt="" />
        </ReactCrop>
      </div>
      <div className="row wrap picture-tools">
        {Object.entries(SHAPES).map(([name, shape]) => (
          <Button key={name} tone="quiet" aria-pressed={shape === aspect} onClick={() => chooseShape(shape)}>
            {name}
          </Button>
        ))}
        <output className="crop-size" aria-label="Size">
          {area.width} × {area.height} pixels
        </output>
      </div>
      <details>
        <summary className="muted">Type an exact size</summary>
        <div className="row">
          {(["width", "height"] as const).map((side) => (
            <label key={side} className="field grow">
              {side === "width" ? "Crop width" : "Crop height"}
              <input
                type="number"
                min={1}
                max={size[side]}
                value={area[side]}
                onFocus={({ target }) => target.select()}
                onChange={({ target }) => typeSide(side, target.valueAsNumber)}
              />
            </label>
          ))}
        </div>
      </details>
    </div>
  );
}
