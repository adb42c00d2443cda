import { at, attribute, childrenOf, descendants, markupOf, referenceOf, remove } from "../../office/elements.ts";
import type { PresentationFile } from "../template/presentation.ts";
import { MASTER_ID, typeOf } from "./masters.ts";
import { Package } from "./package.ts";
import { PRESENTATION, type Xml, xml } from "./xml.ts";

/** Takes a presentation's masters and layouts into another file, with their themes and pictures and nothing else. */

export const MAIN = "ppt/presentation.xml";

/** The elements of `presentation.xml` that come with the masters. */
export interface MasterListing {
  masters: Xml;
  size: { width: number; height: number };
  textStyle?: Xml;
}

function copyPart(path: string, source: PresentationFile, file: Package): void {
  if (file.has(path)) return;
  const all = source.relationships(path);
  // A button on a layout may lead to a slide, which must not come along.
  const slides = all.filter(({ kind }) => kind === "slide");
  const type = source.typeOf(path);
  const root = /\.slide(?:Master|Layout)\+xml$/.test(type) ? source.root(path) : undefined;
  for (const link of ["hlinkClick", "hlinkHover", "hlinkMouseOver"].flatMap((name) => descendants(root, name)))
    if (slides.some(({ id }) => id === referenceOf(link))) remove(link);
  file.put(path, type, root ? { markup: markupOf(root) } : source.bytes(path));
  for (const relationship of all.filter((each) => !slides.includes(each))) {
    file.keepRelationship(path, relationship);
    if (!relationship.isExternal) copyPart(relationship.target, source, file);
  }
}

export function copyMasters(source: PresentationFile, file: Package): MasterListing {
  const main = source.root(source.main);
  const masters = childrenOf(at(main, "sldMasterIdLst")).map((entry) => {
    const path = source.referredBy(source.main, entry) ?? "";
    copyPart(path, source, file);
    return xml`<p:sldMasterId id="${attribute(entry, "id") ?? MASTER_ID}" r:id="${file.relate(MAIN, "slideMaster", path)}"/>`;
  });
  const theme = source.related(source.masters[0] ?? "", "theme");
  if (theme) file.relate(MAIN, "theme", theme);
  const textStyle = at(main, "defaultTextStyle");
  return { masters: xml`${masters}`, size: source.size, textStyle: textStyle && { markup: markupOf(textStyle) } };
}

/** `lists` are those of the notes master and the slides. */
export function addMain({ masters, size, textStyle }: MasterListing, file: Package, lists?: Xml): void {
  file.relate("", "officeDocument", MAIN);
  file.put(
    MAIN,
    typeOf("presentation.main"),
    xml`<p:presentation${PRESENTATION}><p:sldMasterIdLst>${masters}</p:sldMasterIdLst>${lists}
      <p:sldSz cx="${size.width}" cy="${size.height}"/><p:notesSz cx="6858000" cy="9144000"/>${textStyle}
    </p:presentation>`,
  );
}

/** The presentation without its slides, notes, comments and properties, any of which may be confidential. */
export function withoutSlides(source: PresentationFile): Uint8Array {
  const file = new Package();
  addMain(copyMasters(source, file), file);
  return file.zip();
}
