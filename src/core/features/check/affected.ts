import { isCompound } from "../../analysis/names/keys";
import { wordsOf } from "../../analysis/words/words";
import { formatAnchor } from "../../model/anchors/anchor";
import { matchingAnchors } from "../../model/anchors/match";
import { sameValue } from "../../model/fold/registers";
import type { Memory } from "../../model/memories/memory";
import { isAlwaysPrivate, type MemoryType } from "../../model/memories/vocabulary";
import type { FollowPorts, Ports, PresentPorts } from "../../ports/workspace";
import { type Applying, applicableToAny, reasonFor } from "../../read/applicable/applicable";
import { sharedView } from "../../read/memories/lookup";
import { present } from "../../read/memories/present";
import { Cut } from "../../read/relevance/cut";
import { Diff } from "../../read/relevance/diff";
import { editedSymbols, quotationIn } from "../../read/relevance/diff-signals";
import { withoutRepeats } from "../../read/relevance/evidence";
import { NEARNESS } from "../../read/relevance/order";
import { rank, type Score } from "../../read/relevance/score";
import { isStrong, type Signal } from "../../read/relevance/signal";
import { overlapsWith } from "../../read/relevance/signals";
import { TreeTies } from "../../read/relevance/ties";
import { codePatches } from "./code-patches";
import { isVerifiedSinceEdit } from "./verified";

const MAX_AFFECTED = 10;
/** Of these, the most that are listed for their score. */
const MAX_LIKELY = 3;
const MAX_FROM_ELSEWHERE = 100;
/** The more memories there are, the more of them fit a change by chance. So the least score rises by 1 as they double. */
const MIN_SCORE = { least: 2, most: 6, fromMemories: 8 };
/** Of a larger change, the code goes before the tests and the documents. */
const MAX_FILES = 200;

/** A memory that a change may break or outdate. */
export interface Affected {
  id: string;
  reason: string;
  path: string;
  line?: number;
  type: MemoryType;
  content: string;
}

/** The few memories that the working tree's difference from a commit most likely breaks or outdates, best first. */
export function affectedSince(
  workspace: PresentPorts & FollowPorts & Ports<"currentTask" | "modules" | "search" | "work">,
  base: string,
  { sharedOnly = false, except = new Set<string>() } = {},
): Affected[] {
  const diff = new Diff(codePatches(workspace, base, MAX_FILES));
  const paths = [...new Set([...diff.lines.keys(), ...diff.formerPaths])].slice(0, MAX_FILES);
  if (paths.length === 0) return [];

  const applying = applicableToAny(
    workspace,
    paths.map((path) => ({ file: `./${path}` })),
  );
  const entries = [
    ...applying,
    ...fromElsewhere(workspace, diff, paths, new Set(applying.map(({ memory }) => memory.id))),
  ].filter(
    ({ memory }) =>
      !except.has(memory.content) && !isAlwaysPrivate(memory.namespace) && (!sharedOnly || isShared(workspace, memory)),
  );
  const { count } = workspace.search.index({}).statistics();
  const least = Math.min(MIN_SCORE.most, MIN_SCORE.least + Math.max(0, Math.log2(count / MIN_SCORE.fromMemories)));
  const ties = new TreeTies(workspace);
  const candidates = rank(workspace, entries, { files: paths, diff }, ties).filter(
    (entry) => isCertain(entry) || (entry.score ?? 0) >= least,
  );
  const [cut, likely] = [new Cut<Memory>(MAX_AFFECTED), new Cut<Memory>(MAX_LIKELY)];
  return withoutRepeats(candidates, ties).flatMap((entry) => {
    const { memory } = entry;
    if (cut.room === 0 || (likely.room === 0 && !isCertain(entry))) return [];
    const evidence = evidenceFor(entry, diff, ties, workspace.files.ignoreCase);
    const [{ spot } = {}] = evidence;
    const concerned = evidence.flatMap((each) => each.spot?.path ?? []);
    if (!spot || isVerifiedSinceEdit(workspace, memory, concerned, base)) return [];
    cut.take([memory]);
    if (!isCertain(entry)) likely.take([memory]);
    const { id, type, content } = memory;
    const reason = [...new Set(evidence.map((each) => each.reason))].slice(0, 2).join("; ");
    const line = workspace.files.kindOf(spot.path) ? (spot.line ?? diff.lines.get(spot.path)?.[0]) : undefined;
    return { id, reason, path: spot.path, line, type, content };
  });
}

/** A rule file can give many rules to one file, where a person anchors a memory on purpose. */
function isCertain({ nearness, memory, signals }: Applying & Score): boolean {
  return (nearness <= NEARNESS.file && !memory.ruleFile) || signals.some((signal) => signal.isCertain);
}

/** What shows that a change bears on a memory, the surest first. That a file uses a name says nothing about a change to it. */
function evidenceFor(
  entry: Applying & Score,
  diff: Diff,
  ties: TreeTies,
  ignoreCase: boolean,
): Pick<Signal, "reason" | "spot">[] {
  const { memory, nearness, signals } = entry;
  const certain = signals.filter((signal) => signal.isCertain);
  const others = signals.filter(({ name, evidence }) => evidence && name !== "namesInFile");
  // What the diff itself has says more than what a changed file has.
  others.sort((a, b) => Number(b.name.endsWith("Name")) - Number(a.name.endsWith("Name")));
  const sharesWords = signals.some((signal) => signal.name === "diffWords" && isStrong(signal));
  // A module may be on through a private pin, so it is no reason for a report.
  const anchored = [...diff.lines.keys()].flatMap((path) =>
    matchingAnchors(memory.anchors, path, ignoreCase)
      .filter((anchor) => (nearness <= NEARNESS.file || sharesWords) && ties.isNarrowAnchor(anchor, memory))
      .map((anchor) => ({ reason: reasonFor(anchor), spot: { path } })),
  );
  const named = certain.length > 0 ? certain : others;
  const quoted = named.length > 0 ? undefined : quotationIn(diff, memory);
  return [...named, ...(quoted ? [quoted] : []), ...anchored];
}

/** Another folder's memories that have most of the diff's words, or the name of something that it edits. */
function fromElsewhere(workspace: PresentPorts & Ports<"search">, diff: Diff, paths: string[], applying: Set<string>) {
  const index = workspace.search.index({});
  const best = [...overlapsWith(index, diff)]
    .sort(([, a], [, b]) => b.strength - a.strength)
    .slice(0, MAX_FROM_ELSEWHERE)
    .map(([document]) => document);
  const naming = paths
    .flatMap((path) => [...editedSymbols(workspace, diff, path).keys()].filter(isCompound))
    .flatMap((name) => index.documentsWith(wordsOf(name).at(-1)?.term ?? ""));
  return [...index.memoriesOf([...new Set([...best, ...naming])]).values()]
    .filter(({ id, anchors }) => !applying.has(id) && anchors.length > 0)
    .map((stored): Applying => ({
      memory: { ...present(workspace, stored), reasons: [], scope: "glob", matched: [] },
      nearness: NEARNESS.elsewhere,
      ageKey: stored.ageKey ?? "",
    }))
    .filter(({ memory: { status, expired } }) => !expired && (status === "active" || status === "stable"));
}

/** Whether the team's own records, without the person's private anchors and pins, put a memory on these files. */
function isShared(workspace: Ports<"files" | "memories" | "records">, memory: Memory): boolean {
  const stored = workspace.memories.get(memory.id);
  const shared = stored && sharedView(workspace, stored);
  return shared !== undefined && sameValue(shared.anchors.map(formatAnchor), stored?.anchors.map(formatAnchor));
}

/** For the uncommitted changes. */
export function listAffected(workspace: Parameters<typeof affectedSince>[0]): { affected: Affected[] } {
  const head = workspace.git.lastCommit();
  return { affected: head ? affectedSince(workspace, head) : [] };
}
