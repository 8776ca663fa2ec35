import { createHash } from "node:crypto";

// Fingerprints are stored in change files, so what this file computes is part of the format.

const TOKEN =
  /(?<![\p{L}\p{N}_])([frbu]{0,2})(["'])((?:\\.|(?!\2)[^\\\n]){0,500})\2|[\p{L}\p{N}_$]+|\\(?=\s*\n)|=>|\S/gu;
const BEFORE_WRAPPER = new Set([
  "return",
  "=",
  "=>",
  "if",
  "elif",
  "while",
  "in",
  "import",
  "assert",
  "throw",
  "&&",
  "?",
  ":",
]);
const BINDS_TO_WRAPPER = /^([.([*/+\-%&|^<>=?!]|=>)$/;

/** Equal for two texts that differ only as a formatter would make them: spacing, wrapping, quotes, commas, semicolons. */
export function fingerprint(code: string): string {
  const tokens = Array.from(code.matchAll(TOKEN), ([token, prefix = "", quote, inner = ""]) =>
    quote ? `${prefix}"${inner.replace(/\\?["']/g, '"').replace(/\s+/g, " ")}"` : token.replace("'", '"'),
  );
  const kept = withoutWrappers(tokens).filter((token) => token !== "," && token !== ";" && token !== "\\");
  return createHash("sha256").update(kept.join(" ")).digest("hex").slice(0, 12);
}

/** Drops the parentheses that only wrap a whole expression or a lone parameter, and those whose partner is out of sight. */
function withoutWrappers(tokens: string[]): string[] {
  const dropped = new Set<number>();
  const open: number[] = [];
  tokens.forEach((token, index) => {
    if (token === "(") open.push(index);
    if (token !== ")") return;
    const start = open.pop();
    const next = tokens[index + 1] ?? "";
    const wraps =
      start === undefined ||
      (next === "=>" && index - start === 2) ||
      (BEFORE_WRAPPER.has(tokens[start - 1] ?? "") && index - start > 1 && !BINDS_TO_WRAPPER.test(next));
    if (wraps) dropped.add(index).add(start ?? index);
  });
  for (const start of open) if (BEFORE_WRAPPER.has(tokens[start - 1] ?? "")) dropped.add(start);
  return tokens.filter((_, index) => !dropped.has(index));
}

/** 32-bit FNV-1a, over the first `length` UTF-16 units. */
export function hashText(text: string, length = text.length): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

/** A hash for each different line that says something, in rising order. Layout is left out of them. */
export function lineHashes(text: string): Uint32Array {
  const lines = text.replace(/[ \t\f\v"'(),;]+/g, "").split(/[\r\n]+/);
  const hashes = lines.filter((line) => line.length >= 4).map((line) => hashText(line));
  return Uint32Array.from(hashes)
    .sort()
    .filter((value, index, all) => value !== all[index - 1]);
}
