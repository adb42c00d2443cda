import { type ComponentProps, type ReactElement, useEffect, useRef, useState } from "react";
import { Hex } from "../../../../schema/theme.ts";

/** Fields that save when they are left, so that one edit is one change to undo. Until then, a colleague's change leaves them alone. */

type SavedTextProps = Pick<
  ComponentProps<"input">,
  "placeholder" | "maxLength" | "list" | "aria-label" | "disabled"
> & {
  value: string;
  rows?: number;
  onSave(value: string): void;
};

export function SavedText({ value, rows, onSave, ...props }: SavedTextProps): ReactElement {
  const [typed, setTyped] = useState<string>();
  const latest = useRef<() => void>(undefined);
  const save = (): void => {
    latest.current = undefined;
    setTyped(undefined);
    if (typed !== undefined && typed !== value) onSave(typed);
  };
  latest.current = save;
  // Closing the dialog removes the field without a blur.
  useEffect(() => () => latest.current?.(), []);
  const shared = { ...props, value: typed ?? value, onBlur: save };
  return rows ? (
    <textarea {...shared} rows={rows} onChange={({ target }) => setTyped(target.value)} />
  ) : (
    <input
      {...shared}
      onChange={({ target }) => setTyped(target.value)}
      onKeyDown={({ key, nativeEvent }) => key === "Enter" && !nativeEvent.isComposing && save()}
    />
  );
}

interface ColorFieldProps {
  label: string;
  value: string;
  disabled?: boolean;
  onSave(color: string): void;
  onProblem(text: string): void;
}

export function ColorField({ label, value, disabled, onSave, onProblem }: ColorFieldProps): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const input = picker.current;
    if (!input) return undefined;
    input.value = value;
    // React's onChange fires at every move in the picker, and the DOM's own only when it closes.
    input.onchange = () => onSave(input.value);
  }, [value, onSave]);
  function saveTyped(typed: string): void {
    const hex = `#${typed
      .trim()
      .replace(/^#/, "")
      .replace(/^(\w)(\w)(\w)$/, "$1$1$2$2$3$3")
      .toLowerCase()}`;
    if (Hex.safeParse(hex).success) onSave(hex);
    else onProblem(`“${typed}” is not a colour. Write one such as #1f5fbf.`);
  }
  return (
    <div className="field brand-color">
      {label}
      <span className="row">
        <input ref={picker} type="color" aria-label={`Pick: ${label}`} disabled={disabled} />
        <SavedText aria-label={label} value={value} maxLength={20} disabled={disabled} onSave={saveTyped} />
      </span>
    </div>
  );
}
