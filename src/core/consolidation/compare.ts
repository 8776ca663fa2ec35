import { isExclusion } from "../anchors/anchor";
import { mostAlike } from "../conflicts/detect";
import { contradiction, DEFAULT_THRESHOLD, LOWEST_THRESHOLD, repetition } from "../conflicts/judge";
import { inOrderOfAge } from "../conflicts/links";
import { neighboursOf, withNeighbours } from "../conflicts/neighbours";
import { distinct } from "../fold/row";
import { detailsSchema } from "../memories/details";
import type { StoredMemory } from "../memories/memory";
import { validate } from "../validate";
import type { Workspace } from "../workspace";
import type { Findings } from "./findings";
import { differInSpecifics } from "../conflicts/specifics";

/** Higher than for a hint on writing, because a merge retires memories. */
const NEAR_DUPLICATE = 0.7;
/** Fifty copies of one rule must all be found, and each finds only some of the others. */
const CANDIDATES = 24;

/** A share of what a memory scores against itself. */
const LEAST_LIKENESS = 0.22;

/** Each look by meaning reads every vector, which suits a merge but not a whole new store. */
const MOST_BY_MEANING = 50;

export interface Comparing {
  /** It stops after this long, with what it has found saved. */
  milliseconds?: number;
  conflictThreshold?: number;
}

/**
 * Compares the memories that are new to this working tree with the rest, newest first. That finds the pairs that no
 * single write saw: those that meet in a merge, an import or a restore. Returns how many are still to be compared.
 */
export function compareNewcomers(
  workspace: Workspace,
  { milliseconds = Infinity, conflictThreshold }: Comparing,
): number {
  const { store, files, findings: cache } = workspace;
  const before = cache.read();
  const threshold =
    validate(detailsSchema.shape.conflictThreshold, conflictThreshold) ?? before?.threshold ?? DEFAULT_THRESHOLD;
  const done = new Set(before?.compared);
  const versions = store.remember("versions", () => store.currentVersionMarks());
  const pending = versions.filter(({ mark }) => !done.has(mark));
  if (pending.length === 0 && done.size === versions.length && threshold === (before?.threshold ?? threshold)) return 0;

  // A memory that has left, as on another branch, is compared again when it returns.
  const unchanged = new Set(versions.filter(({ mark }) => done.has(mark)).map(({ id }) => id));
  const stands = ([a, b]: [string, string, ...unknown[]]) => unchanged.has(a) && unchanged.has(b);
  const conflicts = before?.conflicts.filter(stands) ?? [];
  const repeats = before?.repeats.filter(stands) ?? [];
  const deadline = performance.now() + milliseconds;
  for (const [compared, { id, mark }] of pending.entries()) {
    workspace.progress("comparing memories", compared, pending.length);
    const memory = store.memory(id);
    done.add(mark);
    if (!memory) continue;
    const byWords = mostAlike(workspace, memory.content, {}, CANDIDATES, LEAST_LIKENESS);
    const neighbours = pending.length <= MOST_BY_MEANING ? neighboursOf(workspace, memory.content, {}) : [];
    for (const other of withNeighbours(byWords, neighbours)) {
      if (other.id === id || areFromOneFile(memory, other)) continue;
      const [old, fresh] = inOrderOfAge(memory, other);
      const { score = 0 } = contradiction(old, fresh, files.ignoreCase) ?? {};
      if (score >= LOWEST_THRESHOLD) conflicts.push([old.id, fresh.id, score]);
      else if (areNearDuplicates(old, fresh)) repeats.push([old.id, fresh.id]);
    }
    if (performance.now() > deadline) break;
  }
  const keyOf = ([a, b]: [string, string, ...unknown[]]) => a + b;
  const findings: Findings = {
    version: 1,
    threshold,
    compared: versions.map(({ mark }) => mark).filter((mark) => done.has(mark)),
    conflicts: distinct(conflicts, keyOf),
    repeats: distinct(repeats, keyOf),
  };
  cache.write(findings);
  return versions.length - findings.compared.length;
}

/** Whoever wrote a rule file meant all of its rules. */
function areFromOneFile({ provenance: a }: StoredMemory, { provenance: b }: StoredMemory): boolean {
  return a.tool !== undefined && b.tool !== undefined && a.file === b.file;
}

/** Anchors are left aside: one rule that was written for several places is still one rule. */
export function areNearDuplicates(a: StoredMemory, b: StoredMemory): boolean {
  const exclusions = ({ anchors }: StoredMemory) =>
    anchors
      .filter(isExclusion)
      .map(({ path }) => path)
      .sort()
      .join();
  if (
    a.namespace !== b.namespace ||
    a.project !== b.project ||
    a.private !== b.private ||
    exclusions(a) !== exclusions(b)
  )
    return false;
  const [left, right] = [
    { content: a.content, anchors: [] },
    { content: b.content, anchors: [] },
  ];
  if ((repetition(left, right, false)?.score ?? 0) < NEAR_DUPLICATE) return false;
  const against = [contradiction(left, right, false), contradiction(right, left, false)];
  return (
    against.every((finding) => (finding?.score ?? 0) < LOWEST_THRESHOLD) && !differInSpecifics(a.content, b.content)
  );
}
