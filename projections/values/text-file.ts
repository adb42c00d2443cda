import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { chardet } from "jschardet";
import { invalid, Refused } from "../../schema/refusal.ts";

/**
 * The detector's name for each encoding that is read, and the web's. Other code pages of one byte are not offered,
 * since in a short file it takes Windows-1252 for them.
 */
const ENCODINGS = new Map(
  Object.entries({
    ascii: "utf-8",
    "utf-8": "utf-8",
    "utf-8-sig": "utf-8",
    "utf-16": "utf-16le",
    "utf-16-le": "utf-16le",
    "utf-16-be": "utf-16be",
    cp1252: "windows-1252",
    gb18030: "gb18030",
    cp932: "shift_jis",
    cp949: "euc-kr",
  }),
);

/** Bell, backspace and escape, as in text copied from a terminal. The detector would take a short file with one for binary. */
const TERMINAL_CODES = [0x07, 0x08, 0x1b];
const SPACE = 0x20;

/** The text of a file that a person saved, with Unix line ends. The app and the server both read text files here. */
export function decodeTextFile(bytes: Uint8Array, name = "The file"): string {
  const options = { includeEncodings: ENCODINGS.keys(), compatNames: false, maxBytes: bytes.length || 1 };
  const encoding = ENCODINGS.get(
    chardet.detect(
      bytes.map((byte) => (TERMINAL_CODES.includes(byte) ? SPACE : byte)),
      options,
    ).encoding ?? "",
  );
  if (!encoding)
    throw new Refused(invalid(`"${name}" is not text in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8.`));
  return legacyHookDecode(bytes, encoding).replace(/\r\n?/g, "\n");
}
