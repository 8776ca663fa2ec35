import { sum } from "../../base/lists";
import { flatten, Row, rowsOf, similarity, type Source, type Span } from "./source";

export const CONTEXT_ROWS = 8;
/** How far code may have been pushed from its old neighbours and still count them. */
const SLACK = 12;
const FADE = 0.85;
export const PARENT_ROWS = 3;
const PARENT_WORTH = 2;
/** What a row is worth when it is so many rows from where it was. */
const DISPLACED = Array.from({ length: 32 }, (_, distance) => 0.5 + 0.5 * 0.8 ** distance);
/** Stands for the top or the bottom of the file. */
const EDGE = new Row("\0edge\0");

/** The rows on each side of some code, and those that open the blocks around it. All are nearest first. */
export interface Surroundings {
  within: Row[];
  before: Row[];
  after: Row[];
}

export const NO_SURROUNDINGS: Surroundings = { within: [], before: [], after: [] };

export interface StoredSurroundings {
  within?: string;
  before?: string;
  after?: string;
}

/** A side with fewer rows than are always recorded reached the edge of its file. */
export function readSurroundings({ within, before, after }: StoredSurroundings): Surroundings {
  const side = (lines?: string[]) => {
    const rows = rowsOf(lines ?? []);
    return lines && rows.length < CONTEXT_ROWS ? [...rows, EDGE] : rows;
  };
  return {
    within: rowsOf(within?.split("\n").reverse() ?? []),
    before: side(before?.split("\n").reverse()),
    after: side(after?.split("\n")),
  };
}

export function surroundingsAt(source: Source, { first, last }: Span, like: Surroundings): Surroundings {
  const { rows } = source;
  const side = (found: Row[], wanted: number) => (found.length < wanted ? [...found, EDGE] : found);
  const [above, below] = [like.before.length + SLACK, like.after.length + SLACK];
  return {
    within: like.within.length > 0 ? source.parentsOf(first, PARENT_ROWS + 2) : [],
    before: side(rows.slice(Math.max(0, first - above), first).reverse(), above),
    after: side(rows.slice(last + 1, last + 1 + below), below),
  };
}

/** How much of the old surroundings is there, from 0 to 1. Near rows and long rows count for more. */
export function resemblance(old: Surroundings, now: Surroundings, quick = false): number {
  const side = (then: Row[], found: Row[], backwards: boolean) => {
    const weights = then.map((row, index) => row.weight * FADE ** index);
    const total = sum(weights);
    const run = sum(weights.slice(0, unbrokenRows(then, found, backwards)));
    return { total, matched: quick || run === total ? run : Math.max(run, aligned(then, found, weights)) };
  };
  const parents = old.within.map((row) => {
    const alike = Math.max(0, ...now.within.map((other) => similarity(row, other)));
    const total = (PARENT_WORTH * row.weight) / Math.sqrt(old.within.length);
    return { total, matched: alike === 1 ? total : (total * alike) / 2 };
  });
  const parts = [side(old.before, now.before, true), side(old.after, now.after, false), ...parents];
  const total = sum(parts.map((part) => part.total));
  return total === 0 ? 0 : sum(parts.map((part) => part.matched)) / total;
}

/** Whether the code is inside blocks that open just as its old ones did. */
export function hasParentsOf(old: Surroundings, now: Surroundings): boolean {
  return old.within.length > 0 && old.within.every((row, index) => now.within[index]?.key === row.key);
}

/** How many of the old rows come next without any difference, wherever the lines now break. */
function unbrokenRows(then: Row[], found: Row[], backwards: boolean): number {
  const text = flatten(backwards ? found.toReversed() : found);
  let used = 0;
  const broken = then.findIndex(({ flat }) => {
    used += flat.length;
    return !(backwards
      ? used <= text.length && text.startsWith(flat, text.length - used)
      : text.startsWith(flat, used - flat.length));
  });
  return broken < 0 ? then.length : broken;
}

/** The best pairing of old rows with new ones in order. A row that was edited or displaced counts for less. */
function aligned(then: Row[], found: Row[], weights: number[]): number {
  let previous = new Float64Array(found.length + 1);
  then.forEach((row, i) => {
    const current = new Float64Array(found.length + 1);
    found.forEach((other, j) => {
      const alike = similarity(row, other);
      const worth = (alike === 1 ? 1 : alike >= 0.5 ? alike * 0.7 : 0) * (DISPLACED[Math.abs(i - j)] ?? 0.5);
      current[j + 1] = Math.max(current[j] ?? 0, previous[j + 1] ?? 0, (previous[j] ?? 0) + worth * (weights[i] ?? 0));
    });
    previous = current;
  });
  return previous[found.length] ?? 0;
}
