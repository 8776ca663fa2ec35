import type { Snapshot } from "../../model/anchors/anchor";
import { credentialIn } from "../../model/changes/credentials";
import { findCopies, LEAD_ROWS } from "./copies";
import { hashText } from "./fingerprint";
import { type LineRange, overlaps, type Row, type Source, type Span } from "./source";
import { CONTEXT_ROWS, PARENT_ROWS, readSurroundings, type StoredSurroundings } from "./surroundings";

const MAX_CODE_LINES = 120;
const MAX_CODE_CHARACTERS = 8000;
const END_ROWS = 20;
const MAX_CONTEXT_ROWS = 32;
const MAX_ROW_CHARACTERS = 400;

/**
 * What is recorded of some lines so that they can be found again. Undefined for blank lines. A snapshot is committed,
 * so it quotes no credential and, unless `mayQuote`, nothing at all.
 */
export function takeSnapshot(source: Source, range: LineRange, mayQuote: boolean): Snapshot | undefined {
  const span = source.spanOf(range);
  if (!span) return undefined;
  const code = source.textOf(range);
  const rows = source.rows.slice(span.first, span.last + 1);
  const lead =
    rows.length > LEAD_ROWS ? source.fingerprintOf({ first: span.first, last: span.first + LEAD_ROWS - 1 }) : undefined;
  const known = {
    hash: source.fingerprintOf(range),
    commented: source.isInComment(range.startLine) || undefined,
    rows: rows.length,
    above: hashAbove(source, span.first),
  };
  if (!mayQuote) return { ...known, lead };
  const around = surroundingsOf(source, span, CONTEXT_ROWS);
  if (credentialIn(code)) return { ...known, lead, ...around };
  if (range.endLine - range.startLine >= MAX_CODE_LINES || code.length > MAX_CODE_CHARACTERS) {
    const ends = [rows.slice(0, END_ROWS), rows.slice(-END_ROWS)];
    const [head, tail] = ends.map((end) => end.map((row) => row.text).join("\n"));
    const fits = rows.length >= 2 * END_ROWS && ends.flat().every((row) => row.text.length <= MAX_ROW_CHARACTERS);
    return { ...known, ...(fits ? { code: head, tail } : { lead }), ...around };
  }
  return { ...known, code, ...distinctiveSurroundings(source, span, rows) };
}

/**
 * The number of rows above, and their hash. While both match, the code has not moved, even if the file has copies of
 * it.
 */
export function hashAbove({ flat }: Source, first: number): string {
  return `${first} ${hashText(flat.text, flat.starts[first]).toString(16)}`;
}

/**
 * Where the file has the same code twice, the surroundings grow until they differ, and those of the most similar copy
 * are kept too.
 */
function distinctiveSurroundings(
  source: Source,
  span: Span,
  rows: Row[],
): Pick<Snapshot, "within" | "before" | "after" | "twin" | "twins"> {
  for (let size = CONTEXT_ROWS; ; size *= 2) {
    const around = surroundingsOf(source, span, size);
    const { copies, count } = findCopies(source, rows, readSurroundings(around));
    const twin = copies.find((copy) => !overlaps(copy, span) || copy.first !== span.first);
    if (!twin) return around;
    if (twin.context < 0.9 || size >= MAX_CONTEXT_ROWS)
      return { ...around, twins: count - 1, twin: surroundingsOf(source, twin, size) };
  }
}

function surroundingsOf(source: Source, { first, last }: Span, size: number): StoredSurroundings {
  const { rows } = source;
  const quote = (some: Row[]) => {
    const lines = some.map(({ text }) => (text.length > MAX_ROW_CHARACTERS || credentialIn(text) ? "…" : text.trim()));
    // A private key is recognised by its first line alone, so one credential takes the whole side with it.
    return (some.some(({ text }) => /PRIVATE KEY/.test(text)) ? lines.map(() => "…") : lines).join("\n");
  };
  return {
    within: quote(source.parentsOf(first, PARENT_ROWS).reverse()) || undefined,
    before: quote(rows.slice(Math.max(0, first - size), first)),
    after: quote(rows.slice(last + 1, last + 1 + size)),
  };
}
