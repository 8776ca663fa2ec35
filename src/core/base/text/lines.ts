// For text that must be put together again byte for byte.

/** Each with its line end. */
export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/** That of the first line. */
export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

export function withoutLineEnd(text: string): string {
  return text.replace(/(?:\r\n?|\n)$/, "");
}
