import { posix } from "node:path";
import { zipSync } from "fflate";
import type { Relationship } from "../../office/package.ts";
import { RELATIONSHIPS, SCHEMAS, type Xml, xml } from "./xml.ts";

/** An Office file: a zip of parts, their types, and the relationships between them (ECMA-376, part 2). */

export const OFFICE = "application/vnd.openxmlformats-officedocument";

const bytesOf = ({ markup }: Xml): Uint8Array =>
  Buffer.from(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${markup}`);

/** A target must be a URI by RFC 3986, which forbids a stray `%`, a second `#` and more that browsers allow. */
function uriOf({ href, origin }: URL): string {
  const start = href.startsWith(origin) ? origin.length : 0;
  const rest = href.slice(start).replace(/%(?![0-9a-f]{2})|(?<=#.*)#|[^\w\-.~:/?#@!$&'()*+,;=%]/gi, encodeURIComponent);
  return href.slice(0, start) + rest;
}

export class Package {
  readonly #parts = new Map<string, { type: string; bytes: Uint8Array }>();
  readonly #relationships = new Map<string, Xml[]>();
  readonly #targets = new Map<string, string[]>();

  put(path: string, type: string, content: Xml | Uint8Array): void {
    this.#parts.set(path, { type, bytes: content instanceof Uint8Array ? content : bytesOf(content) });
  }

  has(path: string): boolean {
    return this.#parts.has(path);
  }

  /** Replaces the XML of the parts that `from` has this kind of relationship to. */
  rewriteRelated(from: string, kind: string, change: (bytes: Uint8Array) => Xml): void {
    for (const path of this.#targets.get(`${from} ${kind}`) ?? []) {
      const part = this.#parts.get(path);
      if (part) this.put(path, part.type, change(part.bytes));
    }
  }

  /** A path that no part has yet, such as `ppt/charts/chart3.xml` for `ppt/charts/chart#.xml`. */
  nextPath(pattern: string): string {
    for (let number = 1; ; number++)
      if (!this.#parts.has(pattern.replace("#", `${number}`))) return pattern.replace("#", `${number}`);
  }

  /** Returns the id by which `from` refers to a part or a web address. The package itself is the empty path. */
  relate(from: string, kind: string, to: string | URL): string {
    const known = this.#relationships.get(from) ?? [];
    const id = `rId${known.length + 1}`;
    const type = kind.includes(":") ? kind : `${RELATIONSHIPS}/${kind}`;
    const target =
      to instanceof URL
        ? xml`Target="${uriOf(to)}" TargetMode="External"`
        : xml`Target="${posix.relative(posix.dirname(`/${from}`), `/${to}`)}"`;
    this.#relationships.set(from, [...known, xml`<Relationship Id="${id}" Type="${type}" ${target}/>`]);
    if (typeof to === "string")
      this.#targets.set(`${from} ${kind}`, [...(this.#targets.get(`${from} ${kind}`) ?? []), to]);
    return id;
  }

  /** Adds a relationship of a copied part under the id that its XML uses. */
  keepRelationship(from: string, { id, type, target, isExternal }: Relationship): void {
    const to = isExternal ? target : posix.relative(posix.dirname(`/${from}`), `/${target}`);
    const entry = xml`<Relationship Id="${id}" Type="${type}" Target="${to}"${isExternal && xml` TargetMode="External"`}/>`;
    this.#relationships.set(from, [...(this.#relationships.get(from) ?? []), entry]);
  }

  zip(): Uint8Array {
    const types = xml`<Types xmlns="${SCHEMAS}/package/2006/content-types">
      <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
      <Default Extension="xml" ContentType="application/xml"/>
      ${Array.from(this.#parts, ([path, { type }]) => xml`<Override PartName="/${path}" ContentType="${type}"/>`)}
    </Types>`;
    const relationships = Array.from(this.#relationships, ([from, items]) => [
      posix.join(posix.dirname(from), "_rels", `${posix.basename(from)}.rels`),
      bytesOf(xml`<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items}</Relationships>`),
    ]);
    const parts = Array.from(this.#parts, ([path, { bytes }]) => [path, bytes]);
    // A fixed date makes the same deck the same bytes.
    return zipSync(Object.fromEntries([["[Content_Types].xml", bytesOf(types)], ...relationships, ...parts]), {
      mtime: "2000-01-01T12:00",
    });
  }
}
