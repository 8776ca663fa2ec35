import { isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Text as editors and shells save it: UTF-8, UTF-16 or Windows-1252. A byte order mark decides, if there is one. */
export function decodeText(bytes: Buffer): string {
  return legacyHookDecode(bytes, encodingOf(bytes));
}

/** The detecting libraries misread short files, or UTF-8 with one stray byte. */
function encodingOf(bytes: Buffer): string {
  if (!bytes[0] !== !bytes[1] && bytes.length > 1) return bytes[0] ? "utf-16le" : "utf-16be";
  return isUtf8(bytes) || /[^\0-\x7f\uFFFD]/.test(bytes.toString()) ? "utf-8" : "windows-1252";
}
