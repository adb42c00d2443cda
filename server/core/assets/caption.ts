import sharp from "sharp";
import { clip } from "../../../projections/values/excerpt.ts";

const LONGEST = 2_000;
/** Metadata is read on the server's own thread, so only this far into a file. */
const BYTES_READ = 16 * 1024 * 1024;

/** What cameras write in the description when nobody has given one. */
const FILLER =
  /^(?:[\w ]*digital (?:still )?camera|\w+ dsc|default|untitled|screenshot|undefined|(?:oplus|cof|dav|mde|sdr|nor|rpt|ptr|rbt)[\d_]*|dcim[\\/\d].*|[\s\p{P}]*)$/iu;

/** The caption that a photo's author stored in it: from XMP, or else IPTC, or else EXIF. A title stands in for none. */
export async function captionIn(path: string): Promise<string | undefined> {
  try {
    const { exif, iptc, xmp } = await sharp(path).metadata();
    if (!exif && !iptc && !xmp) return undefined;
    const { default: reader } = await import("exifreader");
    const tags = await reader.load(path, { expanded: true, length: BYTES_READ });
    // XMP holds a text for each language, with the default first.
    const inXmp = (name: string): unknown => {
      const { value, description } = tags.xmp?.[name] ?? {};
      return Array.isArray(value) ? value[0]?.description : description;
    };
    const caption = [
      inXmp("description"),
      tags.iptc?.["Caption/Abstract"]?.description,
      tags.exif?.ImageDescription?.description,
      inXmp("title"),
      tags.iptc?.["Object Name"]?.description,
    ]
      .map((text) => (typeof text === "string" ? text.replaceAll("\0", "").replace(/\r\n?/g, "\n").trim() : ""))
      .find((text) => !FILLER.test(text));
    return caption && clip(caption, LONGEST).toWellFormed();
  } catch {
    // Damaged metadata does not keep a picture out.
    return undefined;
  }
}
