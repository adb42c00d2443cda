import { readFile, writeFile } from "node:fs/promises";
import decode from "heic-decode";
import sharp from "sharp";

/** A JPEG segment that holds a whole colour profile, as part 1 of 1. */
function profileSegment(profile: Buffer): Buffer {
  const header = Buffer.from("\xff\xe2\0\0ICC_PROFILE\0\x01\x01", "latin1");
  header.writeUInt16BE(header.length - 2 + profile.length, 2);
  return Buffer.concat([header, profile]);
}

const LARGEST_PROFILE = 65_000;

/** Writes a HEIC photo as an upright JPEG. Sharp reads the header of such a file, but has no decoder for its pixels. */
export async function heicToJpeg(from: string, to: string): Promise<void> {
  const buffer = await readFile(from);
  const { icc } = await sharp(buffer).metadata();
  const { width, height, data } = await decode({ buffer });
  const jpeg = await sharp(data, { raw: { width, height, channels: 4 } })
    .flatten({ background: "#ffffff" })
    .jpeg({ quality: 95 })
    .toBuffer();
  // Phones shoot in Display P3. Sharp would convert the pixels to a profile that it attaches, and they are in it already.
  const profile = icc && icc.length <= LARGEST_PROFILE ? [profileSegment(icc)] : [];
  await writeFile(to, [jpeg.subarray(0, 2), ...profile, jpeg.subarray(2)]);
}
