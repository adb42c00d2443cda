import { posix } from "node:path";
import { unzipSync } from "fflate";
import { invalid, messageOf, Refused } from "../../../../schema/refusal.ts";
import { at, attribute, childrenOf, numberAt, parseXml, referenceOf } from "./elements.ts";

export interface Relationship {
  id: string;
  type: string;
  /** The last word of the type, such as `slideLayout`. */
  kind: string;
  /** A part's path, or an address outside the file. */
  target: string;
  isExternal: boolean;
}

const damaged = (reason: string): Refused =>
  new Refused(
    invalid(`The file cannot be read as a PowerPoint presentation: ${reason}. Save it again as PPTX or POTX.`),
  );

/** An opened PPTX or POTX. Changes to the elements of a part last for as long as it is open. */
export class PresentationFile {
  readonly main: string;
  /** By path in lower case, since part names are compared without case. */
  readonly #parts: Map<string, Uint8Array>;
  readonly #parsed = new Map<string, Element>();

  constructor(zip: Uint8Array) {
    if (zip[0] === 0xd0 && zip[1] === 0xcf) throw damaged("it has a password, or the older PPT format");
    try {
      this.#parts = new Map(
        Object.entries(unzipSync(zip)).map(([path, bytes]) => [path.replaceAll("\\", "/").toLowerCase(), bytes]),
      );
    } catch {
      throw damaged("it is not a whole zip file");
    }
    this.main = this.related("", "officeDocument") ?? "";
    if (!this.main || this.root(this.main).localName !== "presentation")
      throw damaged("it holds another kind of document");
    if (this.root(this.main).namespaceURI?.includes("purl.oclc.org"))
      throw damaged("it is in the Strict Open XML format");
    if (this.masters.length === 0) throw damaged("it has no slide master");
  }

  bytes(path: string): Uint8Array {
    const bytes = this.#parts.get(path.toLowerCase());
    if (!bytes) throw damaged(`its part ${path} is missing`);
    return bytes;
  }

  root(path: string): Element {
    const bytes = this.bytes(path);
    try {
      const root = this.#parsed.get(path) ?? parseXml(bytes);
      this.#parsed.set(path, root);
      return root;
    } catch (error) {
      throw damaged(`its part ${path} is not valid XML (${messageOf(error).slice(0, 100)})`);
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

  /** The parts that a list such as `sldIdLst` names, in its order. */
  listed(from: string, list: string): string[] {
    return childrenOf(at(this.root(from), list)).flatMap((entry) => this.referredBy(from, entry) ?? []);
  }

  get masters(): string[] {
    return this.listed(this.main, "sldMasterIdLst");
  }

  get layouts(): string[] {
    return this.masters.flatMap((master) => this.listed(master, "sldLayoutIdLst"));
  }

  /** In English Metric Units. */
  get size(): { width: number; height: number } {
    const size = at(this.root(this.main), "sldSz");
    return {
      width: Math.max(914_400, numberAt(size, "cx", 9_144_000)),
      height: Math.max(914_400, numberAt(size, "cy", 6_858_000)),
    };
  }
}

/** A layout, with what it inherits from. */
export interface OpenLayout {
  file: PresentationFile;
  path: string;
  master: string;
  theme?: string;
  /** Points on a slide of 960 × 540 for each English Metric Unit. */
  scale: number;
}

export function openLayout(file: PresentationFile, path: string): OpenLayout {
  const master = file.related(path, "slideMaster");
  if (!master) throw damaged(`its layout ${path} has no master`);
  return { file, path, master, theme: file.related(master, "theme"), scale: 540 / file.size.height };
}

export const shapesIn = (file: PresentationFile, part: string): Element[] =>
  childrenOf(at(file.root(part), "cSld/spTree"));

export const themeElement = ({ file, theme }: OpenLayout, path: string): Element | undefined =>
  theme === undefined ? undefined : at(file.root(theme), `themeElements/${path}`);
