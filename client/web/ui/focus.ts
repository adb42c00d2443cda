const focus = (selector: string): void => document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });

export const focusBoard = (): void => focus(".board");

export const focusEditor = (): void => focus(".editor :is(textarea, .cm-content)");
