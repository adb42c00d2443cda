import "./studio.css";
import { type KeyboardEvent, type ReactElement, useEffect, useState } from "react";
import type { Warning } from "../../../../schema/warning.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { matches } from "../../ui/keys.ts";
import { useSharedSource } from "../frame/shared-source.ts";
import { linkTypedPictures } from "../text/typed-pictures.ts";
import { SidePanel, type SideTab } from "./SidePanel.tsx";
import { SlideEditor } from "./SlideEditor.tsx";
import { SlideStrip } from "./SlideStrip.tsx";
import { StudioToolbar } from "./StudioToolbar.tsx";
import { addSlide, mayArrange, takeBack } from "./slide-actions.ts";
import type { Pointed } from "./stage.ts";
import { useOpenDeck } from "./use-open-deck.ts";

/** These fields hold no part of the deck, so they keep the browser's own undo. */
const OTHER_FIELDS = "input, .composer, .message-field";
const FIELDS = "input, textarea, select, [contenteditable], .studio-side";
const STEPS: Record<string, number | undefined> = {
  ArrowUp: -1,
  ArrowLeft: -1,
  PageUp: -1,
  ArrowDown: 1,
  ArrowRight: 1,
  PageDown: 1,
};

export function DeckStudio({ node, onClose }: { node: Node; onClose(): void }): ReactElement {
  const workspace = useWorkspace();
  const open = useOpenDeck(node);
  const { slides, source, index, show } = open;
  const slide = slides[index];
  const shared = useSharedSource(workspace.state.past ? undefined : slide?.id);
  useEffect(() => {
    const opening = shared?.lastStep;
    return () => {
      if (shared && shared.lastStep !== opening)
        linkTypedPictures(workspace.project, shared.editor.node, shared.lastStep);
    };
  }, [workspace, shared]);
  const [tab, setTab] = useState<SideTab>("style");
  const [pointed, setPointed] = useState<Pointed>();
  const [exported, setExported] = useState({ warnings: [] as Warning[], slides });
  // A warning is about a slide as it was exported.
  const warnings = exported.warnings.filter(({ node: id }) => {
    const textIn = (all: Node[]): string | undefined => all.find((each) => each.id === id)?.text;
    return textIn(exported.slides) === textIn(slides);
  });

  function pressKey(event: KeyboardEvent<HTMLElement>): void {
    const { target, currentTarget, nativeEvent, key } = event;
    // React also brings the keys of menus and dialogs that open from here.
    if (!(target instanceof Element) || !currentTarget.contains(target) || target.closest(OTHER_FIELDS)) return;
    const pressed = (...keys: string[]): boolean => keys.some((each) => matches(each, nativeEvent));
    const step = target.closest(FIELDS) ? undefined : STEPS[key];
    if (pressed("Mod+Z", "Mod+Shift+Z", "Mod+Y")) {
      if (workspace.may("text.edited")) void takeBack(workspace, open, pressed("Mod+Z") ? "undo" : "redo");
    } else if (pressed("Mod+D") && slide && mayArrange(workspace, open)) addSlide(workspace, open, slide);
    else if (step) show((slides[index + step] ?? slide)?.id);
    else return;
    event.preventDefault();
    event.stopPropagation();
    // The stage is about to be replaced, and would take the focus with it.
    if (step) currentTarget.querySelector<HTMLElement>("[data-start]")?.focus();
  }

  return (
    <Dialog title={source.title || "Deck"} onClose={onClose}>
      <div className="deck-studio" onKeyDownCapture={pressKey}>
        <StudioToolbar open={open} onExported={(all) => setExported({ warnings: all, slides })} />
        <SlideStrip open={open} warnings={warnings} />
        {slide ? (
          <SlideEditor
            key={slide.id}
            {...{ open, shared, warnings }}
            node={slide}
            onPoint={setPointed}
            onTab={setTab}
          />
        ) : (
          <p className="placeholder studio-main">This deck has no slides yet.</p>
        )}
        <SidePanel {...{ open, shared, pointed, tab }} onTab={setTab} />
      </div>
    </Dialog>
  );
}
