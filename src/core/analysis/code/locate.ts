import type { Snapshot } from "../../model/anchors/anchor";
import { type Copy, findCopies, findFingerprint } from "./copies";
import { type Edited, findEdited, strengthOf } from "./edited";
import { hashAbove } from "./snapshot";
import { flatten, type LineRange, overlaps, Row, rowsOf, type Source, type Span } from "./source";
import { hasParentsOf, readSurroundings, resemblance, type Surroundings } from "./surroundings";

/** How much better one copy's surroundings must be than another's to decide between them. */
const MARGIN = 0.08;
const WHOLE = 0.9999;
/** Characters of code that are unlikely to recur by chance: in its own file, and anywhere in a workspace. */
const DISTINCT_IN_FILE = 16;
const DISTINCT_ANYWHERE = 30;
const MAX_UNQUOTED_ROWS = 200;

export interface CodeMatch extends LineRange {
  /** Whether it is the same code, apart from layout. */
  same: boolean;
  /** How much of the old surroundings it has, from 0 to 1. */
  context: number;
}

/**
 * Finds recorded code in a source, or gives up rather than guess. In another file (`isOtherFile`) the code is not
 * expected, so a match needs more evidence.
 */
export function locate(source: Source, snapshot: Snapshot, isOtherFile = false): CodeMatch | undefined {
  if (snapshot.code !== undefined && snapshot.tail !== undefined) return locateLong(source, snapshot, isOtherFile);
  const old = readSurroundings(snapshot);
  const lines = snapshot.code?.split("\n");
  // Code that was not quoted has placeholder rows, which match nothing, so only its surroundings can locate an edit.
  const rowCount = Math.min(snapshot.rows ?? 1, MAX_UNQUOTED_ROWS);
  const code = lines ? rowsOf(lines) : Array.from({ length: rowCount }, () => new Row("\0"));
  if (code.length === 0) return undefined;
  const { copies, count } = lines ? findCopies(source, code, old) : findFingerprint(source, snapshot, old);
  const size = lines ? flatten(code).length : Infinity;

  const copy = trustedCopy(snapshot, old, copies, count);
  const isConvincing = copy && isGoodEnough(source, copy, old, code, size, isOtherFile);
  const codeMatch = (span: Span & { context: number }, same: boolean): CodeMatch => ({
    ...withBlankEnds(source, span, lines),
    same,
    context: span.context,
  });
  const inPlace = isOtherFile ? undefined : oldPlace(source, snapshot);
  const noCopyCameOrWent = !lines || count === (snapshot.twins ?? 0) + 1;
  if (inPlace && noCopyCameOrWent && source.fingerprintOf(inPlace) === snapshot.hash)
    return codeMatch({ ...inPlace, context: 1 }, true);
  if (isConvincing && copy.context >= 0.6) return codeMatch(copy, true);

  const edited = trustedEdit(
    findEdited(source, code, old).filter((place) => !copies.some((other) => overlaps(other, place))),
    isOtherFile,
  );
  // An exact copy with other surroundings does not outweigh an edited form in the old place.
  if (isConvincing && !(edited && edited.code >= 0.4 && edited.context > copy.context + 0.25))
    return codeMatch(copy, true);
  // A value edited where it stands may share no word with the old one, and in a tiny file it has no neighbours.
  const follows =
    inPlace && (source.rows[inPlace.last + 1]?.key ?? "") === (rowsOf(snapshot.after?.split("\n") ?? [])[0]?.key ?? "");
  if (!edited && count === 0 && inPlace && (follows || (snapshot.after === undefined && !lines)))
    return codeMatch({ ...inPlace, context: 0.4 }, false);
  // Among copies that cannot be told apart, something that merely resembles them is no better.
  if (!edited || copies.some((other) => other.context >= edited.context)) return undefined;
  return codeMatch(edited, source.fingerprintOf(edited) === snapshot.hash);
}

/** Whether the best copy is the code itself, and not something that was written again for another purpose. */
function isGoodEnough(
  source: Source,
  copy: Copy,
  old: Surroundings,
  code: Row[],
  size: number,
  isOtherFile: boolean,
): boolean {
  const isKnownHere = copy.context >= (isOtherFile ? 0.5 : 0.3);
  const [parent] = old.within;
  // A short statement from inside a block is the kind that other blocks have for reasons of their own.
  const isIdiom = parent !== undefined && code.length === 1 && size < 2 * DISTINCT_ANYWHERE;
  if (isOtherFile) return size >= DISTINCT_ANYWHERE && (isKnownHere || !isIdiom);
  const leftItsBlock =
    isIdiom &&
    source.placesOf(parent.key).length > 0 &&
    !copy.surroundings.within.some(({ key }) => key === parent.key);
  return leftItsBlock ? copy.context >= 0.6 : size >= DISTINCT_IN_FILE || isKnownHere;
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
    // Its surroundings now match no better than another copy's. It is still the original if no copy was deleted, and it
    // is not that other copy.
    if (twin && allRemain && best.context >= 0.3 && best.context - resemblance(twin, best.surroundings) >= MARGIN)
      return best;
  }
  return undefined;
}

/** The old rows, if all above them is as it was. */
function oldPlace(source: Source, { above = "", rows = 1 }: Snapshot): Span | undefined {
  const first = parseInt(above);
  return first + rows <= source.rows.length && hashAbove(source, first) === above
    ? { first, last: first + rows - 1 }
    : undefined;
}

function trustedEdit([best, second]: Edited[], isOtherFile: boolean): Edited | undefined {
  if (!best || (second && strengthOf(best) - strengthOf(second) < 0.03)) return undefined;
  const { code, context, evidence } = best;
  if (isOtherFile) return code >= 0.7 && (evidence >= 2.5 || (evidence >= 1.5 && context >= 0.5)) ? best : undefined;
  const byCode = code >= 0.45 && evidence >= 1.2;
  const byBoth = code >= 0.25 && code + context >= 0.7;
  return byCode || byBoth || context >= 0.75 ? best : undefined;
}

/** Long code is recorded by its two ends, which are found one by one. */
function locateLong(
  source: Source,
  { code = "", tail = "", within, before, after, hash, rows = 0 }: Snapshot,
  isOtherFile: boolean,
) {
  const start = locate(source, { code, within, before }, isOtherFile);
  const first = start && source.spanOf(start)?.first;
  if (!start || first === undefined) return undefined;
  const sameSize = source.rangeOf({ first, last: Math.min(first + rows, source.rows.length) - 1 });
  if (source.fingerprintOf(sameSize) === hash) return { ...sameSize, same: true, context: start.context };
  const end = locate(source, { code: tail, after }, isOtherFile);
  const range = end && end.endLine > start.endLine ? { startLine: start.startLine, endLine: end.endLine } : sameSize;
  return { ...range, same: source.fingerprintOf(range) === hash, context: start.context };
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
