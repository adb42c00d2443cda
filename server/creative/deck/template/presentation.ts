import { invalid, Refused } from "../../../../schema/refusal.ts";
import { at, childrenOf, numberAt } from "../../office/elements.ts";
import { OfficePackage } from "../../office/package.ts";

const damaged = (reason: string): Refused =>
  new Refused(
    invalid(`The file cannot be read as a PowerPoint presentation: ${reason}. Save it again as PPTX or POTX.`),
  );

/** An opened PPTX or POTX. */
export class PresentationFile extends OfficePackage {
  readonly main: string;

  constructor(zip: Uint8Array) {
    if (zip[0] === 0xd0 && zip[1] === 0xcf) throw damaged("it has a password, or the older PPT format");
    super(zip, damaged);
    this.main = this.related("", "officeDocument") ?? "";
    if (!this.main || this.root(this.main).localName !== "presentation")
      throw damaged("it holds another kind of document");
    if (this.root(this.main).namespaceURI?.includes("purl.oclc.org"))
      throw damaged("it is in the Strict Open XML format");
    if (this.masters.length === 0) throw damaged("it has no slide master");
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
