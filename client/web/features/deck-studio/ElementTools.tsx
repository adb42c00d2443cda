import { AArrowDown, AArrowUp, BoxSelect, Eraser, ImagePlus, Replace, Type } from "lucide-react";
import { type ReactElement, useState } from "react";
import { inputsOf } from "../../../../projections/canvas/graph.ts";
import { type NamedPicture, pictureNamed } from "../../../../projections/canvas/parts.ts";
import { connect, isPermitted } from "../../../../projections/editing/commands.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { newId } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { attributeHtml } from "../frame/source/attributes.ts";
import type { Splice } from "../frame/source/markup.ts";
import type { HtmlEditing } from "../frame/use-html-editing.ts";
import { PicturePicker } from "./PicturePicker.tsx";
import type { StageProps } from "./stage.ts";

const CSS_URL = /(?<=url\(\s*["']?)[^"'()]+?(?=["']?\s*\))/g;
const PAINTS = {
  ink: "Text",
  background: "Background",
  muted: "Muted",
  accent1: "First accent",
  accent2: "Second accent",
  accent3: "Third accent",
} as const;
const TEXT_BOX = '<p style="position: absolute; left: 440px; top: 330px; width: 400px;">Text</p>';

type ElementToolsProps = Pick<StageProps, "node" | "slide" | "deck" | "shared"> & { editing: HtmlEditing };

/** Adds to a designed slide, and changes its selected element. */
export function ElementTools({ editing, shared, node, slide, deck }: ElementToolsProps): ReactElement {
  const workspace = useWorkspace();
  const [picking, setPicking] = useState<"add" | "swap">();
  const { selected, markup } = editing;
  const { tagName = "", properties = {} } = selected?.node ?? {};
  const { fontSize, isInSvg, background, parent } = selected ?? {};
  const attribute = { img: "src", image: properties.xLinkHref ? "xlink:href" : "href" }[tagName];
  const backgrounds = [...markup.source.matchAll(CSS_URL)].filter(([name]) =>
    background?.includes(pictureNamed(slide.pictures, name)?.hash ?? "\0"),
  );
  const paint = isInSvg ? (/^(?:line|polyline)$/.test(tagName) ? "stroke" : "fill") : fontSize ? "color" : "background";

  function place({ names: [id = ""], title, caption, width, height }: NamedPicture): void {
    const alt = caption || title;
    if (picking === "add") {
      const fit = Math.min(480 / width, 400 / height);
      const style = `position: absolute; left: 400px; top: 180px; width: ${Math.round(width * fit)}px; height: ${Math.round(height * fit)}px; object-fit: cover;`;
      editing.add(`<img src="${id}" ${attributeHtml("alt", alt)} style="${style}">`);
    } else if (attribute) editing.change({ attributes: { [attribute]: id, ...(tagName === "img" && { alt }) } });
    else
      shared.splice(
        backgrounds.map(({ 0: name, index }): Splice => ({ from: index, to: index + name.length, insert: id })),
      );
    setPicking(undefined);

    const { canvas, me } = workspace.state;
    const link = connect(newId(), id, node.id, "reference", { role: "picture" });
    if (inputsOf(canvas, node.id).every(({ from }) => from !== id) && isPermitted(canvas, me.actor, link))
      void workspace.project.propose([link], { undoStep: shared.lastStep });
  }
  const resizeType = (by: number): void =>
    editing.change({ style: { "font-size": `${Math.max(8, Math.round((fontSize ?? 0) + by))}px` } });
  return (
    <>
      <IconButton icon={Type} label="Add text" onClick={() => editing.add(TEXT_BOX, true)} />
      <IconButton icon={ImagePlus} label="Add a picture" onClick={() => setPicking("add")} />
      {selected && <span className="divider" />}
      {(attribute || backgrounds.length > 0) && (
        <Button icon={Replace} onClick={() => setPicking("swap")}>
          Swap the picture
        </Button>
      )}
      {fontSize !== undefined && (
        <>
          <IconButton icon={AArrowDown} data-repeats label="Smaller type" onClick={() => resizeType(-2)} />
          <IconButton icon={AArrowUp} data-repeats label="Larger type" onClick={() => resizeType(2)} />
        </>
      )}
      {selected &&
        !attribute &&
        !background &&
        tagName !== "table" &&
        Object.entries(PAINTS).map(([name, label]) => (
          <button
            key={name}
            type="button"
            className="paint"
            aria-label={`${label} colour`}
            style={{ background: themeOf(deck.style).colors[name as keyof typeof PAINTS] }}
            onClick={() => editing.change({ style: { [paint]: `var(--${name})` } })}
          />
        ))}
      {parent?.parent && (
        <IconButton icon={BoxSelect} data-repeats label="Select what holds it" onClick={() => editing.select(parent)} />
      )}
      {selected && tagName !== "body" && <IconButton icon={Eraser} label="Remove it" onClick={editing.remove} />}
      {picking && <PicturePicker near={node} onPick={place} onClose={() => setPicking(undefined)} />}
    </>
  );
}
