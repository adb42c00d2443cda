/** Runs in the visitor's browser. Without it everything still shows, and a photo is a link to its file. */
export const SCRIPT = `document.documentElement.classList.add("animated");

addEventListener("DOMContentLoaded", () => {
  const watcher = new IntersectionObserver((entries) => {
    entries.filter((entry) => entry.isIntersecting).forEach(({ target }, index) => {
      target.style.transitionDelay = Math.min(index, 5) * 70 + "ms";
      target.classList.add("seen");
      watcher.unobserve(target);
    });
  }, { rootMargin: "0px 0px -40px 0px" });
  for (const element of document.querySelectorAll(".reveal")) watcher.observe(element);

  const photos = [...document.querySelectorAll(".photos a")];
  const viewer = document.body.appendChild(document.createElement("dialog"));
  const [image, caption] = [new Image(), document.createElement("p")];
  let shown = 0;
  const show = (index) => {
    shown = (index + photos.length) % photos.length;
    image.src = photos[shown].href;
    image.alt = photos[shown].firstChild.alt;
    caption.textContent = photos[shown].nextSibling?.textContent ?? "";
  };
  const button = (sign, name, act) => {
    const element = Object.assign(document.createElement("button"), { textContent: sign, ariaLabel: name });
    element.onclick = (event) => { event.stopPropagation(); act(); };
    return element;
  };
  viewer.onclick = () => viewer.close();
  viewer.onkeydown = ({ key }) => show(shown + (key === "ArrowRight") - (key === "ArrowLeft"));
  photos.forEach((photo, index) => photo.addEventListener("click", (event) => {
    event.preventDefault();
    viewer.replaceChildren(
      button("×", "Close", () => viewer.close()),
      button("‹", "Previous", () => show(shown - 1)),
      button("›", "Next", () => show(shown + 1)),
      image,
      caption,
    );
    show(index);
    viewer.showModal();
  }));
});
`;

/** A `srcset` that the export added would win over a `src` that the page's own script sets later. */
export const UNSIZE_SCRIPT = `new MutationObserver((changes) => changes.forEach(({ target }) => target.hasAttribute("data-sized") && target.removeAttribute("srcset"))).observe(document, { subtree: true, attributeFilter: ["src"] })`;

/** A sandboxed page has no storage, and a script that touched it would stop. This one lasts until the page is left. */
export const STORAGE_SCRIPT = `for (const name of ["localStorage", "sessionStorage"]) {
  const keys = function () { return Object.keys(this); };
  Object.defineProperty(window, name, { value: Object.create({
    getItem(key) { return Object.hasOwn(this, key) ? this[key] : null; },
    setItem(key, value) { this[key] = String(value); },
    removeItem(key) { delete this[key]; },
    clear() { for (const key of keys.call(this)) delete this[key]; },
    key(index) { return keys.call(this)[index] ?? null; },
    get length() { return keys.call(this).length; },
  }) });
}
`;

/** A preview holds one page, so it asks the app around it for any other. */
export const PREVIEW_SCRIPT = `addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href");
  if (!href || href.startsWith("#") || event.defaultPrevented) return;
  event.preventDefault();
  parent.postMessage({ type: "link", href }, "*");
});
`;
