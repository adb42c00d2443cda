import "./controls.css";
import { Check, Copy, type LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactElement, useState } from "react";
import { POPUPS } from "./lazy-popups.ts";
import { copyText } from "./transfer.ts";
import { useLoad } from "./use-load.ts";

interface ButtonProps extends ComponentProps<"button"> {
  tone?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
}

export function Button({ tone = "plain", icon: Icon, children, ...props }: ButtonProps): ReactElement {
  return (
    <button type="button" {...props} className={`button button-${tone}`}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
}

export function IconButton({ icon: Icon, label, shortcut, children, ...props }: IconButtonProps): ReactElement {
  const [pointed, setPointed] = useState<Element>();
  const { value: popups } = useLoad(async () => pointed && POPUPS.load(), [pointed]);
  const hide = (): void => setPointed(undefined);
  return (
    <>
      <button
        type="button"
        aria-label={label}
        {...props}
        className="icon-button"
        onPointerEnter={({ currentTarget, pointerType }) => pointerType === "mouse" && setPointed(currentTarget)}
        onFocus={({ currentTarget }) => currentTarget.matches(":focus-visible") && setPointed(currentTarget)}
        onPointerLeave={hide}
        onBlur={hide}
        onClickCapture={hide}
        onKeyDownCapture={hide}
      >
        <Icon />
        {children}
      </button>
      {pointed && popups && (
        <popups.TooltipPopup anchor={pointed}>
          {label} {shortcut && <kbd>{shortcut}</kbd>}
        </popups.TooltipPopup>
      )}
    </>
  );
}

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }): ReactElement {
  const [copied, setCopied] = useState<string>();
  const copy = async (): Promise<void> => setCopied((await copyText(text)) ? text : undefined);
  return (
    <Button icon={copied === text ? Check : Copy} onClick={copy}>
      {copied === text ? "Copied" : label}
    </Button>
  );
}
