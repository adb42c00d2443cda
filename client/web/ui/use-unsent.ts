import { type KeyboardEvent, useState } from "react";
import { store } from "./storage.ts";

const PREFIX = "pentimento:unsent:";

export function discardUnsent(namePrefix: string): void {
  for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX + namePrefix)) store(key);
}

/**
 * State for text that has not been sent yet. It is kept in local storage, so it survives a closed dialog and a reload.
 */
export function useUnsent(name: string): [string, (text: string) => void] {
  const key = PREFIX + name;
  const [text, setText] = useState(() => localStorage.getItem(key) ?? "");
  function keep(next: string): void {
    setText(next);
    store(key, next);
  }
  return [text, keep];
}

/** Enter sends, except with Shift, or where it confirms a word in an input method. */
export const sendOnEnter =
  (send: () => unknown) =>
  (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  };
