const focus = (selector: string): void => document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });

export const focusBoard = (): void => focus(".board");

export const focusEditor = (): void => focus(".editor :is(textarea, .cm-content)");

export const editorHasFocus = (): boolean =>
  document.querySelector(".editor")?.contains(document.activeElement) ?? false;
