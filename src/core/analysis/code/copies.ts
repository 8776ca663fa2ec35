import { firstWhere } from "../../base/lists";
import type { Snapshot } from "../../model/anchors/anchor";
import { fingerprint } from "./fingerprint";
import { flatten, overlaps, Row, type Source, type Span } from "./source";
import { resemblance, type Surroundings, surroundingsAt } from "./surroundings";

const MAX_SCORED = 25;
/** Code that is not quoted, and has more rows than this, is found by the fingerprint of its first rows. */
export const LEAD_ROWS = 8;

/** A place that holds the very code that is sought. */
export interface Copy extends Span {
  surroundings: Surroundings;
  /** How much of the old surroundings it has. */
  context: number;
}

/** Every copy of some code in a source, however it is laid out now, those with the best surroundings first. */
export function findCopies(source: Source, code: Row[], old: Surroundings): { copies: Copy[]; count: number } {
  const hash = fingerprint(code.map((row) => row.text).join("\n"), source.dialect);
  const isSame = (span: Span) => source.fingerprintOf(span) === hash;
  // Among very many copies, only those that rank are worth a fingerprint.
  const alike = sameRows(source, code);
  const rowForRow = alike.length > 4 * MAX_SCORED ? alike : alike.filter(isSame);
  const taken = new Set(rowForRow.map(({ first }) => first));
  const found = [
    ...rowForRow.map((span) => ({ ...span, surroundings: surroundingsAt(source, span, old) })),
    ...rewrapped(source, code, old, isSame, taken).filter((span) => !rowForRow.some((other) => overlaps(span, other))),
  ];
  return { copies: ranked(found, old).filter((copy) => !taken.has(copy.first) || isSame(copy)), count: found.length };
}

/** Copies of code that is known only by its fingerprints and its number of rows. */
export function findFingerprint(source: Source, { hash, lead, rows = 1 }: Snapshot, old: Surroundings) {
  const hashOf = (first: number, length: number) => source.fingerprintOf({ first, last: first + length - 1 });
  const starts = source.rows.slice(rows - 1).map((_, first) => first);
  const likely =
    rows > LEAD_ROWS ? starts.filter((first) => hashOf(first, LEAD_ROWS) === lead).slice(0, MAX_SCORED) : starts;
  const spans = likely
    .filter((first) => hashOf(first, rows) === hash)
    .map((first) => ({ first, last: first + rows - 1 }));
  return {
    copies: ranked(
      spans.map((span) => ({ ...span, surroundings: surroundingsAt(source, span, old) })),
      old,
    ),
    count: spans.length,
  };
}

function ranked(found: Omit<Copy, "context">[], old: Surroundings): Copy[] {
  const scored = (copies: Omit<Copy, "context">[], quick: boolean) =>
    copies
      .map((copy) => ({ ...copy, context: resemblance(old, copy.surroundings, quick) }))
      .sort((a, b) => b.context - a.context);
  return scored(found.length > MAX_SCORED ? scored(found, true).slice(0, MAX_SCORED) : found, false);
}

function sameRows(source: Source, code: Row[]): Span[] {
  return source
    .placesOf(code[0]?.key ?? "")
    .filter((first) => code.every((row, offset) => source.rows[first + offset]?.key === row.key))
    .map((first) => ({ first, last: first + code.length - 1 }));
}

/** Code that a formatter has split over other lines, or joined to its neighbours. */
function rewrapped(
  source: Source,
  code: Row[],
  old: Surroundings,
  isSame: (span: Span) => boolean,
  taken: Set<number>,
) {
  const { text, starts } = source.flat;
  const sought = flatten(code);
  const [before, after] = [flatten(old.before.toReversed()), flatten(old.after)];
  const rowAt = (offset: number) => firstWhere(starts.length, (index) => (starts[index] ?? 0) > offset) - 1;
  const found: Omit<Copy, "context">[] = [];
  for (let at = sought.length < 3 ? -1 : text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + sought.length)) {
    const inner = { first: rowAt(at), last: rowAt(at + sought.length - 1) };
    if (taken.has(inner.first)) continue;
    const lead = text.slice(starts[inner.first], at);
    const rest = text.slice(at + sought.length, starts[inner.last + 1]);
    // Anything else on its lines must be its old neighbours. Otherwise it was edited, or commented out.
    if (!before.endsWith(lead) || !after.startsWith(rest)) continue;
    const span = lead || rest ? inner : withParentheses(source, inner).find(isSame);
    if (!span) continue;
    const around = surroundingsAt(source, span, old);
    const beside = (part: string) => (part ? [new Row(part)] : []);
    found.push({
      ...span,
      surroundings: {
        ...around,
        before: [...beside(lead), ...around.before],
        after: [...beside(rest), ...around.after],
      },
    });
  }
  return found;
}

/** A row with only parentheses has nothing flat to be found by, so the span is also tried with those beside it. */
function withParentheses({ rows }: Source, { first, last }: Span): Span[] {
  const spans = [{ first, last }];
  for (let end = last + 1; rows[end]?.flat === "" && end <= last + 4; end++) spans.push({ first, last: end });
  return rows[first - 1]?.flat === "" ? [...spans, ...spans.map((span) => ({ ...span, first: first - 1 }))] : spans;
}
