import { type DeckSource, layDeck } from "../../../../projections/render/deck/deck.ts";
import { decorOf, SLIDE } from "../../../../projections/render/deck/masters.ts";
import type { Fill, Shape } from "../../../../projections/render/design/shapes.ts";
import type { Paths } from "../../../core/assets/paths.ts";
import {
  addMasters,
  addNotesMaster,
  footerXml,
  INHERITED_COLORS,
  layoutPath,
  line,
  MASTER,
  MASTER_ID,
  NOTES_MASTER,
  NOTES_ROLES,
  placeholderXml,
  typeOf,
} from "./masters.ts";
import { addMedia } from "./media.ts";
import { OFFICE, Package } from "./package.ts";
import { fillOf } from "./paint.ts";
import { treeXml } from "./shapes.ts";
import type { PartContext } from "./text.ts";
import { emu, PRESENTATION, SCHEMAS, xml } from "./xml.ts";

const MAIN = "ppt/presentation.xml";

function addNotes(notes: string, { file, path: slide, theme }: PartContext): void {
  const path = file.nextPath("ppt/notesSlides/notesSlide#.xml");
  const page = [placeholderXml(0, NOTES_ROLES.slide), placeholderXml(1, NOTES_ROLES.text, notes.split("\n").map(line))];
  file.put(
    path,
    typeOf("notesSlide"),
    xml`<p:notes${PRESENTATION}><p:cSld>${treeXml([], page, { file, path, theme })}</p:cSld>${INHERITED_COLORS}</p:notes>`,
  );
  file.relate(path, "notesMaster", NOTES_MASTER);
  file.relate(path, "slide", slide);
  file.relate(slide, "notesSlide", path);
}

function addProperties(title: string, file: Package): void {
  const [core, shown, tables] = ["docProps/core.xml", "ppt/presProps.xml", "ppt/tableStyles.xml"];
  file.put(
    core,
    "application/vnd.openxmlformats-package.core-properties+xml",
    xml`<cp:coreProperties xmlns:cp="${SCHEMAS}/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>${title}</dc:title></cp:coreProperties>`,
  );
  file.relate("", `${SCHEMAS}/package/2006/relationships/metadata/core-properties`, core);
  file.put(shown, typeOf("presProps"), xml`<p:presentationPr${PRESENTATION}/>`);
  file.relate(MAIN, "presProps", shown);
  file.put(
    tables,
    `${OFFICE}.presentationml.tableStyles+xml`,
    xml`<a:tblStyleLst xmlns:a="${SCHEMAS}/drawingml/2006/main" def="{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"/>`,
  );
  file.relate(MAIN, "tableStyles", tables);
}

/** What measuring a designed slide yields. */
export interface MeasuredSlide {
  background?: Fill;
  shapes: Shape[];
  notes: string;
  /** PNGs of the parts that PowerPoint cannot express, by the hashes that their shapes give. */
  captures: Record<string, Uint8Array>;
}

/** `measured` holds each designed slide, by its index in the source. */
export async function writePptx(
  source: DeckSource,
  paths: Paths,
  measured: Record<number, MeasuredSlide> = {},
): Promise<Uint8Array> {
  const { title, theme, slides: laid } = layDeck(source);
  const slides = laid.map((slide) => {
    const own = measured[slide.from];
    if (slide.master === "designed" && !own) throw new Error(`Designed slide ${slide.from + 1} has not been measured.`);
    return { ...slide, background: undefined, ...own };
  });
  const file = new Package();
  const captures = Object.fromEntries(Object.values(measured).flatMap((slide) => Object.entries(slide.captures)));
  const media = await addMedia(
    [...slides.flatMap(({ shapes }) => shapes), ...decorOf("cover", theme)],
    paths,
    captures,
    file,
    theme,
  );

  const footer = source.footer ?? title;
  file.relate("", "officeDocument", MAIN);
  file.relate(MAIN, "theme", addMasters(footer, file, theme, media));
  addNotesMaster(file);
  const listed = slides.map(({ master, shapes, notes, background }, index) => {
    const part = { file, theme, path: `ppt/slides/slide${index + 1}.xml` };
    file.relate(part.path, "slideLayout", layoutPath(master));
    const tree = treeXml(shapes, master === "designed" ? [] : footerXml(master, footer, index + 1, theme), part, media);
    file.put(
      part.path,
      typeOf("slide"),
      xml`<p:sld${PRESENTATION}><p:cSld>${background && xml`<p:bg><p:bgPr>${fillOf(background)}<a:effectLst/></p:bgPr></p:bg>`}${tree}</p:cSld>${INHERITED_COLORS}</p:sld>`,
    );
    if (notes && !source.omitsNotes) addNotes(notes, part);
    return xml`<p:sldId id="${256 + index}" r:id="${file.relate(MAIN, "slide", part.path)}"/>`;
  });
  file.put(
    MAIN,
    typeOf("presentation.main"),
    xml`<p:presentation${PRESENTATION}>
      <p:sldMasterIdLst><p:sldMasterId id="${MASTER_ID}" r:id="${file.relate(MAIN, "slideMaster", MASTER)}"/></p:sldMasterIdLst>
      <p:notesMasterIdLst><p:notesMasterId r:id="${file.relate(MAIN, "notesMaster", NOTES_MASTER)}"/></p:notesMasterIdLst>
      <p:sldIdLst>${listed}</p:sldIdLst><p:sldSz cx="${emu(SLIDE.width)}" cy="${emu(SLIDE.height)}"/><p:notesSz cx="${emu(540)}" cy="${emu(720)}"/>
    </p:presentation>`,
  );
  addProperties(title, file);
  return file.zip();
}
