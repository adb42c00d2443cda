import { elementBy, selectorOf } from "../frame/inside/selectors.ts";
import type { FromFrame, PageSpot, ToFrame } from "./frame-messages.ts";

/** Runs inside a published site's page, which the viewer cannot reach into. It finds spots and shows their pins. */

const PIN_STYLE = `button { position: fixed; z-index: 2147483647; width: 26px; height: 26px; margin-top: -26px; padding: 0;
  border: 2px solid white; border-radius: 13px 13px 13px 0; background: #4553d8; box-shadow: 0 1px 5px #0007; cursor: pointer }
button[aria-current="true"] { background: #d9480f; scale: 1.2; transform-origin: 0 100% }`;

// Outside the body, so that it changes no selector and takes none of the page's styles.
const host = document.documentElement.appendChild(document.createElement("div"));
const layer = host.attachShadow({ mode: "open" });
let shown: { button: HTMLElement; spot: PageSpot }[] = [];
let isMarking = false;

const tell = (message: FromFrame): void => parent.postMessage(message, "*");

function spotAt(element: Element, { clientX, clientY }: MouseEvent): PageSpot {
  const { left, top, width, height } = element.getBoundingClientRect();
  const fraction = (part: number, whole: number): number => Math.min(1, Math.max(0, part / whole || 0));
  const words = element.getAttribute("alt") ?? element.textContent;
  return {
    selector: selectorOf(element),
    x: fraction(clientX - left, width),
    y: fraction(clientY - top, height),
    quote: [...(words ?? "").replace(/\s+/g, " ").trim()].slice(0, 80).join(""),
  };
}

/** The page may move its elements at any time, so the pins follow on every frame. */
function placePins(): void {
  for (const { button, spot } of shown) {
    const box = elementBy(spot.selector)?.getBoundingClientRect();
    button.hidden = !box?.width;
    if (box) button.style.cssText = `left: ${box.left + spot.x * box.width}px; top: ${box.top + spot.y * box.height}px`;
  }
  requestAnimationFrame(placePins);
}

function follow({ pins, scrollTo, ...told }: ToFrame): void {
  isMarking = told.isMarking;
  document.documentElement.style.cursor = isMarking ? "crosshair" : "";
  shown = pins.map(({ thread, spot, isCurrent }) => {
    const button = Object.assign(document.createElement("button"), {
      ariaLabel: thread ? "Show the comment" : "Your pin",
      ariaCurrent: `${isCurrent || !thread}`,
      onclick: () => thread && tell({ chosen: thread }),
    });
    return { button, spot };
  });
  const style = Object.assign(document.createElement("style"), { textContent: PIN_STYLE });
  layer.replaceChildren(style, ...shown.map(({ button }) => button));
  if (scrollTo) elementBy(scrollTo.selector)?.scrollIntoView({ block: "center" });
}

function takeClick(event: MouseEvent): void {
  const { target } = event;
  if (!(target instanceof Element) || target === host) return;
  if (isMarking) {
    event.preventDefault();
    event.stopPropagation();
    tell({ marked: spotAt(target, event) });
    return;
  }
  // The frame cannot leave the link.
  const link = target.closest("a");
  if (link instanceof HTMLAnchorElement && !link.href.startsWith(new URL(".", location.href).href))
    link.target = link.protocol === "javascript:" ? "" : "_blank";
}

addEventListener("message", ({ source, data }) => source === parent && source !== window && follow(data));
addEventListener("click", takeClick, true);
placePins();
tell({ opened: location.pathname.split("/").at(-1) ?? "" });
