import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import { type ReactElement, type ReactNode, type SyntheticEvent, useRef, useState } from "react";
import { Button } from "./Button.tsx";

interface DialogProps {
  title: string;
  width?: number;
  /** True while closing would lose edits. What is typed or chosen in a form is noticed without it. */
  unsaved?: boolean;
  onClose(): void;
  children: ReactNode;
}

/**
 * Open for as long as it is rendered. It starts in its first text field, or in what is marked `data-start`.
 * It asks before Escape, the backdrop or its close button discards unsaved input.
 */
export function Dialog({ title, width = 440, unsaved, onClose, children }: DialogProps): ReactElement {
  const popup = useRef<HTMLDivElement>(null);
  const typedIn = useRef(new Set<HTMLInputElement | HTMLTextAreaElement>());
  const chosenIn = useRef(new Set<Element>());
  const [asking, setAsking] = useState(false);

  function recordInput({ target }: SyntheticEvent): void {
    if (!(target instanceof Element) || !target.closest("form")) return;
    const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
    if (isField && target.matches(":read-write")) typedIn.current.add(target);
    else if (target.matches("select, input")) chosenIn.current.add(target);
  }

  function requestClose(): void {
    const hasText = [...typedIn.current].some((field) => field.isConnected && field.value.trim() !== "");
    const hasChoice = [...chosenIn.current].some((control) => control.isConnected);
    if (unsaved || hasText || hasChoice) setAsking(true);
    else onClose();
  }

  return (
    <Base.Root open onOpenChange={requestClose}>
      <Base.Portal>
        <Base.Backdrop forceRender className="backdrop" />
        <Base.Popup
          ref={popup}
          className="dialog"
          onInput={recordInput}
          onSubmit={() => chosenIn.current.clear()}
          onReset={() => typedIn.current.clear()}
          style={{ "--width": `${width}px` }}
          initialFocus={() =>
            popup.current?.querySelector<HTMLElement>("[data-start], input, textarea") ?? popup.current
          }
        >
          <header className="row">
            <Base.Title className="grow clipped">{title}</Base.Title>
            <Base.Close className="icon-button" aria-label="Close">
              <X />
            </Base.Close>
          </header>
          {children}
          {asking && (
            <Dialog title="Discard your changes?" width={360} onClose={() => setAsking(false)}>
              <p className="muted">What you entered in “{title}” has not been saved.</p>
              <div className="row dialog-actions">
                <Button data-start onClick={() => setAsking(false)}>
                  Keep editing
                </Button>
                <Button tone="danger" onClick={onClose}>
                  Discard
                </Button>
              </div>
            </Dialog>
          )}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}
