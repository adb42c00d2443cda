import { posix } from "node:path";
import { unzipSync } from "fflate";
import { messageOf } from "../../../schema/refusal.ts";
import { attribute, childrenOf, parseXml, referenceOf } from "./elements.ts";

export interface Relationship {
  id: string;
  type: string;
  /** The last word of the type, such as `slideLayout`. */
  kind: string;
  /** A part's path, or an address outside the file. */
  target: string;
  isExternal: boolean;
}

/** An opened Office file: a zip of related parts. Changes to the elements of a part last for as long as it is open. */
export class OfficePackage {
  /** By path in lower case, since part names are compared without case. */
  readonly #parts: Map<string, Uint8Array>;
  readonly #parsed = new Map<string, Element>();
  readonly #damaged: (reason: string) => Error;

  constructor(zip: Uint8Array, damaged: (reason: string) => Error) {
    this.#damaged = damaged;
    try {
      this.#parts = new Map(
        Object.entries(unzipSync(zip)).map(([path, bytes]) => [path.replaceAll("\\", "/").toLowerCase(), bytes]),
      );
    } catch {
      throw damaged("it is not a whole zip file");
    }
  }

  bytes(path: string): Uint8Array {
    const bytes = this.#parts.get(path.toLowerCase());
    if (!bytes) throw this.#damaged(`its part ${path} is missing`);
    return bytes;
  }

  root(path: string): Element {
    const bytes = this.bytes(path);
    try {
      const root = this.#parsed.get(path) ?? parseXml(bytes);
      this.#parsed.set(path, root);
      return root;
    } catch (error) {
      throw this.#damaged(`its part ${path} is not valid XML (${messageOf(error).slice(0, 100)})`);
    }
  }

  typeOf(path: string): string {
    const listed = childrenOf(this.root("[Content_Types].xml"));
    const named = (name: string, value: string): Element | undefined =>
      listed.find((entry) => attribute(entry, name)?.toLowerCase() === value.toLowerCase());
    const entry = named("PartName", `/${path}`) ?? named("Extension", posix.extname(path).slice(1));
    return attribute(entry, "ContentType") ?? "application/octet-stream";
  }

  /** Those of the package itself are under the empty path. */
  relationships(from: string): Relationship[] {
    const path = posix.join(posix.dirname(from), "_rels", `${posix.basename(from)}.rels`);
    return childrenOf(this.#parts.has(path.toLowerCase()) ? this.root(path) : undefined).map((entry) => {
      const [id = "", type = "", written = ""] = ["Id", "Type", "Target"].map((name) => attribute(entry, name));
      const isExternal = attribute(entry, "TargetMode") === "External";
      const target = isExternal ? written : posix.resolve("/", posix.dirname(from), written).slice(1);
      return { id, type, kind: posix.basename(type), target, isExternal };
    });
  }

  related(from: string, kind: string): string | undefined {
    return this.relationships(from).find((each) => each.kind === kind && !each.isExternal)?.target;
  }

  /** The part that an element of `from` refers to. */
  referredBy(from: string, element: Element | undefined): string | undefined {
    return this.relationships(from).find(({ id, isExternal }) => id === referenceOf(element) && !isExternal)?.target;
  }
}
