import { sum } from "../../base/lists";
import { overlaps, type Row, similarity, type Source, type Span, wordsOf } from "./source";
import { resemblance, type Surroundings, surroundingsAt } from "./surroundings";

const MAX_WINDOWS = 6;
const SKIP_COST = 0.04;
const MIN_SIMILARITY = 0.45;

/** A place where the code may stand now, in an edited form. */
export interface Edited extends Span {
  /** How much of the code is there, from 0 to 1. */
  code: number;
  /** The same, in rows' worth of matching text. */
  evidence: number;
  /** How much of the old surroundings it has. */
  context: number;
}

/** The places that look most like some code in its surroundings, best first. */
export function findEdited(source: Source, code: Row[], old: Surroundings): Edited[] {
  const before = old.before.slice(0, 8).reverse();
  const pattern = [...before, ...code, ...old.after.slice(0, 8)];
  const part = { first: before.length, last: before.length + code.length - 1 };
  const reach = 10 + code.length;
  const found = likelyOffsets(source, pattern, part).flatMap((offset) => {
    const start = Math.max(0, offset - reach);
    const pairs = align(pattern, source.rows.slice(start, Math.max(0, offset + pattern.length + reach)));
    const span = spanOf(
      pairs.map((pair) => ({ ...pair, now: pair.now + start })),
      part,
      source.rows.length,
    );
    if (!span) return [];
    const evidence = sum(pairs.filter(({ then }) => then >= part.first && then <= part.last).map(({ worth }) => worth));
    const context = resemblance(old, surroundingsAt(source, span, old));
    return [{ ...span, evidence, code: evidence / sum(code.map((row) => row.weight)), context }];
  });
  found.sort((a, b) => strengthOf(b) - strengthOf(a));
  return found.filter((place, index) => !found.slice(0, index).some((better) => overlaps(better, place)));
}

export function strengthOf({ code, context }: Edited): number {
  return (code + context) / 2;
}

/** Where the pattern would start, by a vote of its rows. A row that occurs often has a small vote. */
function likelyOffsets(source: Source, pattern: Row[], part: Span): number[] {
  const votes = new Map<number, number>();
  pattern.forEach((row, index) => {
    const isCode = index >= part.first && index <= part.last;
    const same = source.placesOf(row.key);
    const places = same.length === 0 && isCode && index < part.first + 12 ? similarRows(source, row) : same;
    if (places.length > 50) return;
    for (const place of places)
      votes.set(
        place - index,
        (votes.get(place - index) ?? 0) + (row.weight * (isCode ? 2 : 1)) / Math.sqrt(places.length),
      );
  });
  const offsets: number[] = [];
  for (const [offset] of [...votes].sort((a, b) => b[1] - a[1])) {
    if (offsets.length < MAX_WINDOWS && offsets.every((other) => Math.abs(other - offset) > 4)) offsets.push(offset);
  }
  return offsets;
}

function similarRows({ rows }: Source, row: Row): number[] {
  const longest = wordsOf(row.text)
    .sort((a, b) => b.length - a.length)
    .slice(0, 2);
  const places: number[] = [];
  rows.forEach((other, index) => {
    if (longest.some((word) => other.key.includes(word)) && similarity(row, other) >= 0.55) places.push(index);
  });
  return places;
}

interface Pair {
  then: number;
  now: number;
  worth: number;
}

/** Smith-Waterman over rows: the run of pairs, in order, that is worth most after paying for the rows that it skips. */
function align(pattern: Row[], window: Row[]): Pair[] {
  const width = window.length + 1;
  const scores = new Float64Array((pattern.length + 1) * width);
  const worths = new Float64Array(scores.length);
  const at = (cell: number) => scores[cell] ?? 0;
  let best = 0;
  for (const [i, row] of pattern.entries()) {
    const { weight } = row;
    let cell = (i + 1) * width;
    for (const other of window) {
      cell++;
      const alike = similarity(row, other);
      const diagonal = at(cell - width - 1);
      const skipped = Math.max(0, Math.max(at(cell - 1), at(cell - width), diagonal) - SKIP_COST);
      const isPaired = alike >= MIN_SIMILARITY && diagonal + alike * weight > skipped;
      scores[cell] = isPaired ? diagonal + alike * weight : skipped;
      if (isPaired) worths[cell] = alike * weight;
      if (at(cell) > at(best)) best = cell;
    }
  }
  const pairs: Pair[] = [];
  for (let cell = best; at(cell) > 0;) {
    const worth = worths[cell] ?? 0;
    if (worth > 0) pairs.push({ then: Math.floor(cell / width) - 1, now: (cell % width) - 1, worth });
    const steps = worth > 0 ? [width + 1] : [width + 1, width, 1];
    const from = cell;
    cell = steps.map((step) => from - step).reduce((a, b) => (at(b) > at(a) ? b : a));
  }
  return pairs.reverse();
}

/** The rows that the code's own pairs cover, widened for its unpaired ends as far as its neighbours allow. */
function spanOf(pairs: Pair[], part: Span, rowCount: number): Span | undefined {
  const above = pairs.findLast(({ then }) => then < part.first);
  const below = pairs.find(({ then }) => then > part.last);
  const own = pairs.filter(({ then }) => then >= part.first && then <= part.last);
  const [head, tail] = [own[0], own.at(-1)];
  if (head && tail) {
    return {
      first: Math.max(head.now - (head.then - part.first), (above?.now ?? -1) + 1),
      last: Math.min(tail.now + (part.last - tail.then), (below?.now ?? rowCount) - 1),
    };
  }
  // Rewritten where it stood: nothing is alike, but something of its size is between its two old neighbours.
  if (above?.then !== part.first - 1 || below?.then !== part.last + 1) return undefined;
  const size = below.now - above.now - 1;
  return size > 0 && size <= 2 * (part.last - part.first + 2)
    ? { first: above.now + 1, last: below.now - 1 }
    : undefined;
}
