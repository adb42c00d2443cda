import { BoxSelect, Eraser, Replace } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { NamedPicture } from "../../../../projections/canvas/parts.ts";
import type { Node } from "../../../sdk/index.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { PicturePicker } from "../deck-studio/PicturePicker.tsx";
import type { HtmlEditing } from "../frame/use-html-editing.ts";
import { pictureSwap } from "./swap-picture.ts";

/** Changes the selected element of a page. */
export function PageTools({ editing, near }: { editing: HtmlEditing; near: Node }): ReactElement | undefined {
  const [isPicking, setPicking] = useState(false);
  const { node, parent } = editing.selected ?? {};
  if (!node || node.tagName === "body") return undefined;
  function swap(picture: NamedPicture): void {
    if (editing.selected) editing.setAttributes(pictureSwap(editing.markup, editing.selected, picture));
    setPicking(false);
  }
  return (
    <>
      {node.tagName === "img" && (
        <Button icon={Replace} onClick={() => setPicking(true)}>
          Swap the picture
        </Button>
      )}
      {parent && parent.node.tagName !== "body" && (
        <IconButton icon={BoxSelect} data-repeats label="Select what holds it" onClick={() => editing.select(parent)} />
      )}
      <IconButton icon={Eraser} label="Remove it" onClick={editing.remove} />
      {isPicking && <PicturePicker near={near} onPick={swap} onClose={() => setPicking(false)} />}
    </>
  );
}
