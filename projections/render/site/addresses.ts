import type { Element, Nodes, Properties } from "hast";
import { brandPictures } from "../../canvas/brand.ts";
import { type NamedPicture, pictureNamed } from "../../canvas/parts.ts";
import { CANDIDATE, isScalable, isScript, QUOTED_FILE, textTypeOf } from "./named-files.ts";
import { type SharedFile, type SiteSource, slugOf } from "./site.ts";

/** The longest sides of the two copies of a picture. */
export const SIDES = { small: 900, large: 2000 };
export type PictureSize = keyof typeof SIDES;

/** How a site's files reach the browser. */
export interface SiteDelivery {
  site: SiteSource;
  shared: Map<string, SharedFile>;
  /** A path from the site's root, or in a preview an absolute address. */
  addressOf(file: NamedPicture, size: PictureSize): string;
  /** A preview has no other files, so it carries the shared ones itself. */
  inline?: boolean;
  /** Is told the path of each shared file that is named, and for a script's copy, a page that it is for. */
  onUse?(path: string, page?: string): void;
}

export const CSS_ADDRESS = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)"']*?))\s*\)|(?<=@import\s*)(?:"([^"]*)"|'([^']*)')/gi;
/** An address with a scheme or a host, or a fragment, names nothing in the site. */
const NOT_A_NAME = /^(?:[a-z][a-z0-9+.-]*:|\/\/|#|$)/i;
/** What follows the name in `new URL("a.png", import.meta.url)`, which is relative to the script. */
const BESIDE_MODULE = /^.\s*,\s*import\.meta\.url/;
const ADDRESSES = ["src", "href", "xLinkHref", "poster", "data"];

/** The path from the site's root that an address in the file at `from` leads to. */
export const pathOf = (address: string, from: string): string =>
  URL.parse(address, `https://site.invalid/${from}`)?.pathname.slice(1) ?? address;

const depthOf = (path: string): number => path.split("/").length - 1;

/**
 * A script that names files has a copy for each depth of page that loads it: "notes/a.html" gets "site~1.js".
 * No path of the site's own has a tilde.
 */
export const copyFor = (script: string, page = ""): string =>
  depthOf(page) > 0 ? script.replace(/(?=\.\w+$)/, `~${depthOf(page)}`) : script;

/** Addresses in the text stay legible, since a preview's frame replaces them with its own. */
const dataUrl = (type: string, text: string): string =>
  `data:${type};charset=utf-8,${text.replace(/[%#"'\\\t\n\r<]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, "0")}`)}`;

/** Turns the names in one text into addresses that work from the file that the text ends up in. */
export class AddressResolver {
  readonly #delivery: SiteDelivery;
  readonly #part: Pick<SharedFile, "path" | "pictures">;
  readonly #into: string;
  /** The shared files that this text is being inlined in, which it may not inline again. */
  readonly #within: string[];

  constructor(
    delivery: SiteDelivery,
    part: Pick<SharedFile, "path" | "pictures">,
    into: string,
    within: string[] = [],
  ) {
    this.#delivery = delivery;
    this.#part = part;
    this.#into = into;
    this.#within = within;
  }

  #fromRoot(path: string): string {
    return this.#delivery.inline ? path : "../".repeat(depthOf(this.#into)) + path;
  }

  #named(name: string): NamedPicture | undefined {
    const { logo } = this.#delivery.site.style.brand ?? {};
    return pictureNamed([...this.#part.pictures, ...brandPictures({ logo })], name);
  }

  #sharedAt(name: string): SharedFile | undefined {
    const { shared } = this.#delivery;
    const file = shared.get(pathOf(name, this.#part.path)) ?? shared.get(name);
    // An upload of the same name is meant, rather than what the product supplies.
    return file?.id === "" && this.#named(name) ? undefined : file;
  }

  /** Whether the page needs its own copy of this file. Scripts may load each other, so all are copied or none. */
  #isCopied({ id, path, asset }: SharedFile): boolean {
    const { site, inline } = this.#delivery;
    if (inline || !id || asset || !isScript(path) || depthOf(this.#into) === 0) return false;
    const namesFiles = ({ text, pictures }: SharedFile): boolean =>
      pictures.length > 0 || site.files.some((file) => file.asset && text.includes(file.path));
    return site.files.some((file) => isScript(file.path) && namesFiles(file));
  }

  #inlined(file: SharedFile): string {
    if (this.#within.includes(file.path)) return "";
    return new AddressResolver(this.#delivery, file, file.path, [...this.#within, file.path]).inFile(file.text);
  }

  of(file: NamedPicture, size: PictureSize): string {
    return this.#fromRoot(this.#delivery.addressOf(file, size));
  }

  /** Lets a small screen load the small copy. `share` is the part of a wide screen that the picture takes. */
  responsive(picture: NamedPicture, share?: number): Properties {
    const longest = Math.max(picture.width, picture.height);
    if (this.#delivery.inline || !isScalable(picture) || longest <= SIDES.small) return {};
    const widthAt = (size: PictureSize): number => Math.round(picture.width * Math.min(1, SIDES[size] / longest));
    const whole = `${widthAt("large")}px`;
    return {
      srcSet: (["small", "large"] as const).map((size) => `${this.of(picture, size)} ${widthAt(size)}w`).join(", "),
      sizes: share ? `(max-width: 46rem) 100vw, ${share * 100}vw` : `(max-width: ${whole}) 100vw, ${whole}`,
    };
  }

  /** A name that leads nowhere stays as it is, for the link check to find. */
  resolve(address: string, isLink = false): string {
    if (NOT_A_NAME.test(address)) return address;
    const { site, inline, onUse } = this.#delivery;
    const [, name = "", query = "", fragment = ""] = address.match(/^([^?#]*)([^#]*)(.*)/s) ?? [];
    const path = pathOf(name, this.#part.path);
    const files = [path, `${path}.html`, `${path}index.html`, name];
    const page =
      site.pages.find(({ id, file }) => id === name || files.includes(file)) ??
      site.pages.find(({ title }) => isLink && title && slugOf(title) === slugOf(name));
    if (page) return this.#fromRoot(page.file) + query + fragment;
    const shared = this.#sharedAt(name);
    const copiedFor = shared && this.#isCopied(shared) ? this.#into : undefined;
    if (shared) onUse?.(shared.path, copiedFor);
    if (shared && !inline) return this.#fromRoot(copyFor(shared.path, copiedFor)) + fragment;
    if (shared && !shared.asset) return dataUrl(textTypeOf(shared.path), this.#inlined(shared)) + fragment;
    const file = shared?.asset ?? this.#named(name);
    return file ? this.of(file, "large") + fragment : address;
  }

  inCss(css: string): string {
    return css.replace(CSS_ADDRESS, (whole, ...groups) => {
      const name = groups.slice(0, 5).join("");
      const address = this.resolve(name);
      return address === name ? whole : `url("${address}")`;
    });
  }

  /** A script's other paths stay as they are written, since an import is relative to the script. */
  inScript(script: string): string {
    return script.replace(QUOTED_FILE, (name, _quote, at: number) => {
      const isFromModule = BESIDE_MODULE.test(script.slice(at + name.length, at + name.length + 80));
      if (isFromModule && !this.#delivery.inline)
        return new AddressResolver(this.#delivery, this.#part, this.#part.path).resolve(name);
      const shared = this.#sharedAt(name);
      if (!shared) return this.#named(name) ? this.resolve(name) : name;
      if (this.#delivery.inline ? shared.id : shared.asset && name === shared.path) return this.resolve(name);
      if (!this.#isCopied(shared)) return name;
      this.#delivery.onUse?.(shared.path, this.#into);
      return copyFor(name, this.#into);
    });
  }

  /** For the text of a shared file, by its type. A script's addresses are made to work from `page`. */
  inFile(text: string, page = ""): string {
    const { path } = this.#part;
    if (textTypeOf(path) === "text/css") return this.inCss(text);
    return isScript(path) ? new AddressResolver(this.#delivery, this.#part, page, this.#within).inScript(text) : text;
  }

  #inElement(element: Element): void {
    const { tagName, properties, children } = element;
    const { src, href, srcSet, style, content, rel } = properties;
    const sheet = this.#delivery.inline && `${rel}` === "stylesheet" ? this.#sharedAt(`${href}`) : undefined;
    if (sheet && !sheet.asset) {
      const value = this.#inlined(sheet).replace(/<\/(?=style)/gi, "<\\/");
      const { media } = properties;
      Object.assign(element, { tagName: "style", properties: { media }, children: [{ type: "text", value }] });
      return;
    }
    for (const [name, value] of Object.entries(properties)) {
      if (typeof value !== "string") continue;
      if (ADDRESSES.includes(name)) properties[name] = this.resolve(value, tagName === "a");
      else if (/^data[A-Z]/.test(name) && /\.[a-z]\w+$/i.test(value)) properties[name] = this.resolve(value);
      else if (/^on/.test(name)) properties[name] = this.inScript(value);
    }
    if (typeof srcSet === "string" && !srcSet.includes("data:"))
      properties.srcSet = srcSet.replace(CANDIDATE, (name) => this.resolve(name));
    if (typeof style === "string") properties.style = this.inCss(style);
    if (/:image$/.test(`${properties.property ?? properties.name}`)) properties.content = this.resolve(`${content}`);
    const picture =
      tagName === "img" && !srcSet && !this.#sharedAt(`${src}`) && src !== properties.src && this.#named(`${src}`);
    const sized = picture ? this.responsive(picture) : {};
    if (sized.srcSet) Object.assign(properties, sized, { sizes: properties.sizes ?? sized.sizes, dataSized: "" });
    for (const child of children) {
      if (child.type === "text" && tagName === "style") child.value = this.inCss(child.value);
      if (child.type === "text" && tagName === "script") child.value = this.inScript(child.value);
    }
  }

  inHtml(node: Nodes): void {
    if (node.type === "element") this.#inElement(node);
    if (node.type === "element" && node.content) this.inHtml(node.content);
    for (const child of "children" in node ? node.children : []) this.inHtml(child);
  }
}
