const CONTROLS = "button, a, [role=menuitem], [role=option]";

/**
 * Makes a double click on a control count as one click, everywhere in the app. The first click often changes what lies
 * under the pointer, and the second would then hit another button, the next row, a backdrop or the canvas.
 *
 * A control that is meant to be clicked in quick succession, such as Undo, has the attribute `data-repeats`.
 */
export function ignoreSecondClicks(): void {
  let previous: Element | null = null;
  let current: Element | null = null;

  function recordPress({ target }: PointerEvent): void {
    previous = current;
    current = target instanceof Element ? target.closest(CONTROLS) : null;
  }

  function filter(event: MouseEvent): void {
    const repeats = current === previous && current?.hasAttribute("data-repeats");
    if (event.detail < 2 || repeats || !(previous || current)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("pointerdown", recordPress, true);
  for (const type of ["mousedown", "mouseup", "click", "dblclick"] as const) addEventListener(type, filter, true);
}
