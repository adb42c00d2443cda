import { type ComponentProps, type ReactElement, useLayoutEffect, useRef } from "react";
import { replacement } from "../frame/inside/plain-text.ts";
import type { Splice } from "../frame/source/markup.ts";

interface LiveAreaProps extends ComponentProps<"textarea"> {
  text: string;
  /** Where the caret starts, or that all is selected. With it, the field takes the focus. */
  caret?: number | "all";
  onEdit(change: Splice): void;
}

/** A text area whose text others may change too, without that moving the caret. */
export function LiveArea({ text, caret, onEdit, ...props }: LiveAreaProps): ReactElement {
  const field = useRef<HTMLTextAreaElement>(null);
  const shown = useRef("");
  useLayoutEffect(() => {
    const area = field.current;
    if (!area) return;
    const { from, to, insert } = replacement(area.value, text, 0);
    const { selectionStart, selectionEnd } = area;
    if (from < to || insert) area.setRangeText(insert, from, to, "preserve");
    // A caret inside what was replaced would become a selection of it, which the next key would delete.
    if (selectionStart === selectionEnd && area.selectionStart !== area.selectionEnd) {
      const at = Math.min(selectionEnd, area.selectionEnd);
      area.setSelectionRange(at, at);
    }
    shown.current = area.value;
  });
  useLayoutEffect(() => {
    if (caret === undefined) return;
    field.current?.focus();
    if (caret === "all") field.current?.select();
    else field.current?.setSelectionRange(caret, caret);
  }, [caret]);
  return (
    <textarea
      {...props}
      ref={field}
      onInput={({ currentTarget: { value, selectionEnd } }) => {
        const change = replacement(shown.current, value.toWellFormed(), selectionEnd);
        shown.current = value;
        onEdit(change);
      }}
    />
  );
}
