/** Text as editors and shells save it: UTF-8, UTF-16 (PowerShell's default), or failing those Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // A file that is cut short, or has one stray byte, is still UTF-8 if its other characters are.
    const lenient = new TextDecoder("utf-8").decode(bytes);
    return /[^\0-\x7f\uFFFD]/.test(lenient) ? lenient : new TextDecoder("windows-1252").decode(bytes);
  }
}
