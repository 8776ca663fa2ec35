import type { Snapshot } from "../anchors/anchor";
import { findCopies, findFingerprint, type Copy } from "./copies";
import { findEdited, strengthOf, type Edited } from "./edited";
import { fingerprint } from "./fingerprint";
import { hashAbove } from "./snapshot";
import { flatten, overlaps, Row, rowsOf, type LineRange, type Source, type Span } from "./source";
import { hasParentsOf, readSurroundings, resemblance, type Surroundings } from "./surroundings";

/** How much better one copy's surroundings must be than another's to decide between them. */
const MARGIN = 0.08;
const WHOLE = 0.9999;
/** Characters of code that are unlikely to recur by chance: in its own file, and anywhere in a workspace. */
const DISTINCT_IN_FILE = 16;
const DISTINCT_ANYWHERE = 30;
const MOST_UNQUOTED_ROWS = 200;

export interface Sighting extends LineRange {
  /** Whether it is the same code, apart from layout. */
  same: boolean;
  /** How much of the old surroundings it has, from 0 to 1. */
  context: number;
}

/**
 * Finds recorded code in a source, or gives up rather than guess. In a file that is not its own (`foreign`), nothing
 * says that the code should be there, so it takes more to believe it.
 */
export function locate(source: Source, snapshot: Snapshot, foreign = false): Sighting | undefined {
  if (snapshot.code !== undefined && snapshot.tail !== undefined) return locateLong(source, snapshot, foreign);
  const old = readSurroundings(snapshot);
  const lines = snapshot.code?.split("\n");
  // Code that was not quoted has stand-in rows, which match nothing, so only its neighbours can place an edit.
  const rowCount = Math.min(snapshot.rows ?? 1, MOST_UNQUOTED_ROWS);
  const code = lines ? rowsOf(lines) : Array.from({ length: rowCount }, () => new Row("\0"));
  if (code.length === 0) return undefined;
  const { copies, count } = lines ? findCopies(source, code, old) : findFingerprint(source, snapshot, old);
  const size = lines ? flatten(code).length : Infinity;

  const copy = trustedCopy(snapshot, old, copies, count);
  const isKnownHere = (copy?.context ?? 0) >= (foreign ? 0.5 : 0.3);
  // One short statement from inside a block is the kind that other files have for reasons of their own.
  const isIdiom = code.length === 1 && old.within.length > 0 && size < 2 * DISTINCT_ANYWHERE;
  const isConvincing =
    copy &&
    (foreign ? size >= DISTINCT_ANYWHERE && (isKnownHere || !isIdiom) : size >= DISTINCT_IN_FILE || isKnownHere);
  const sighting = (span: Span & { context: number }, same: boolean): Sighting => ({
    ...withBlankEnds(source, span, lines),
    same,
    context: span.context,
  });
  const untouched = foreign ? undefined : untouchedPlace(source, snapshot, count);
  if (untouched) return sighting({ ...untouched, context: 1 }, true);
  if (isConvincing && copy.context >= 0.6) return sighting(copy, true);

  const edited = trustedEdit(
    findEdited(source, code, old).filter((place) => !copies.some((other) => overlaps(other, place))),
    foreign,
  );
  // A copy in a strange place does not outweigh an edited form in the old place.
  if (isConvincing && !(edited && edited.code >= 0.4 && edited.context > copy.context + 0.25))
    return sighting(copy, true);
  // Among copies that cannot be told apart, something that merely resembles them is no better.
  if (!edited || copies.some((other) => other.context >= edited.context)) return undefined;
  return sighting(edited, fingerprint(source.textOf(source.rangeOf(edited))) === snapshot.hash);
}

function trustedCopy(snapshot: Snapshot, old: Surroundings, copies: Copy[], count: number): Copy | undefined {
  const [best, second] = copies;
  if (!best) return undefined;
  const twin = snapshot.twin && readSurroundings(snapshot.twin);
  const rivalThen = twin ? resemblance(old, twin) : undefined;
  const beats = (rival?: number) =>
    rival === undefined || best.context - rival >= MARGIN || (best.context >= WHOLE && rival < WHOLE);
  const allRemain = count > (snapshot.twins ?? 0);
  // A function can be moved away from its neighbours, but it takes its opening row along.
  const [housed, alsoHoused] = copies.filter((copy) => hasParentsOf(old, copy.surroundings));
  const wasAlone = !twin || (!hasParentsOf(old, twin) && (allRemain || snapshot.twins === 1));
  if (housed && !alsoHoused && wasAlone) return housed;
  if (beats(second?.context)) {
    if (beats(rivalThen)) return best;
    // Its surroundings have worn to the level of its twin's. It is still the one if no copy went, and it is not that twin.
    if (twin && allRemain && best.context >= 0.3 && best.context - resemblance(twin, best.surroundings) >= MARGIN)
      return best;
  }
  return undefined;
}

/** The old place, if all above it and the code itself are as they were, and no copy of the code has come or gone. */
function untouchedPlace(
  source: Source,
  { above = "", rows = 1, hash, code, twins = 0 }: Snapshot,
  count: number,
): Span | undefined {
  const first = parseInt(above);
  const span = { first, last: first + rows - 1 };
  const isPossible = span.last < source.rows.length && (code === undefined || count === twins + 1);
  return isPossible && hashAbove(source, first) === above && fingerprint(source.textOf(source.rangeOf(span))) === hash
    ? span
    : undefined;
}

function trustedEdit([best, second]: Edited[], foreign: boolean): Edited | undefined {
  if (!best || (second && strengthOf(best) - strengthOf(second) < 0.03)) return undefined;
  const { code, context, evidence } = best;
  if (foreign) return code >= 0.7 && (evidence >= 2.5 || (evidence >= 1.5 && context >= 0.5)) ? best : undefined;
  const byCode = code >= 0.45 && evidence >= 1.2;
  const byBoth = code >= 0.25 && code + context >= 0.7;
  return byCode || byBoth || context >= 0.75 ? best : undefined;
}

/** Long code is recorded by its two ends, which are found one by one. */
function locateLong(
  source: Source,
  { code = "", tail = "", within, before, after, hash, rows = 0 }: Snapshot,
  foreign: boolean,
) {
  const start = locate(source, { code, within, before }, foreign);
  const first = start && source.spanOf(start)?.first;
  if (!start || first === undefined) return undefined;
  const sameSize = source.rangeOf({ first, last: Math.min(first + rows, source.rows.length) - 1 });
  if (fingerprint(source.textOf(sameSize)) === hash) return { ...sameSize, same: true, context: start.context };
  const end = locate(source, { code: tail, after }, foreign);
  const range = end && end.endLine > start.endLine ? { startLine: start.startLine, endLine: end.endLine } : sameSize;
  return { ...range, same: fingerprint(source.textOf(range)) === hash, context: start.context };
}

/** Gives back the blank lines that the recorded range began or ended with, where they are still there. */
function withBlankEnds(source: Source, span: Span, lines: string[] = []): LineRange {
  const { startLine, endLine } = source.rangeOf(span);
  const blanks = (some: string[]) =>
    Math.max(
      0,
      some.findIndex((line) => line.trim() !== ""),
    );
  return {
    startLine: Math.max(startLine - blanks(lines), (source.rows[span.first - 1]?.line ?? 0) + 1),
    endLine: Math.min(
      endLine + blanks(lines.toReversed()),
      (source.rows[span.last + 1]?.line ?? source.lines.length + 1) - 1,
    ),
  };
}
