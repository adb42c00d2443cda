let isStaying = false;

/** Asks before the page is left, until `signal` aborts. */
export function warnBeforeLeaving(signal: AbortSignal): void {
  addEventListener("beforeunload", (event) => isStaying || event.preventDefault(), { signal });
}

/** The server keeps the name in a cookie and answers with no page, so this navigation needs no warning. */
export function rememberName(name: string): void {
  isStaying = true;
  // Listeners run in the order in which they were added, so this one follows the warnings.
  addEventListener("beforeunload", () => (isStaying = false), { once: true });
  location.assign(`comments/author?${new URLSearchParams({ name })}`);
}
