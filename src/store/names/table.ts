import { FORMER, USED } from "../../core/analysis/names/keys";
import { firstWhere } from "../../core/base/lists";

// An entry is one number: 32 bits for a key's hash, 19 for the file and 2 for how the file has the key. So the table is a
// sorted array, which is read from disk in one piece and needs no parsing.

export const MAX_FILES = 2 ** 19;
const KINDS = 4;
const PER_KEY = MAX_FILES * KINDS;

export function entryOf(hash: number, file: number, kind: number): number {
  return hash * PER_KEY + file * KINDS + kind;
}

/** Calls back with each file that has a key, until that returns false. */
export function visit(table: Float64Array, hash: number, visitor: (file: number, kind: number) => boolean): void {
  const first = hash * PER_KEY;
  for (let index = firstWhere(table.length, (place) => (table[place] ?? 0) >= first); ; index++) {
    const rest = (table[index] ?? Infinity) - first;
    if (rest >= PER_KEY || !visitor(rest >> 2, rest & 3)) return;
  }
}

/** A new table, with `added` and without the entries of the `replaced` files. What those declared becomes former. */
export function merged(table: Float64Array, added: number[], replaced: Set<number>): Float64Array {
  const fresh = Float64Array.from(added).sort();
  const result = new Float64Array(table.length + fresh.length);
  let [size, next] = [0, 0];
  const push = (entry: number) => {
    const last = size > 0 ? (result[size - 1] ?? 0) : -1;
    // A file that declares a key needs no entry to say that it once did.
    const isDeclared = entry % KINDS === FORMER && last > entry - FORMER;
    if (entry !== last && !isDeclared) result[size++] = entry;
  };
  for (const old of table) {
    const rest = old - Math.floor(old / PER_KEY) * PER_KEY;
    const isReplaced = replaced.has(rest >> 2);
    if (isReplaced && (rest & 3) === USED) continue;
    const entry = isReplaced ? old - (rest & 3) + FORMER : old;
    while (next < fresh.length && (fresh[next] ?? 0) <= entry) push(fresh[next++] ?? 0);
    push(entry);
  }
  while (next < fresh.length) push(fresh[next++] ?? 0);
  return result.subarray(0, size);
}
