import { HoldfastError } from "../../base/errors";
import { compareText, distinct } from "../../base/lists";
import { type Anchor, formatAnchor, isStale } from "../../model/anchors/anchor";
import { isCurrent } from "../../model/fold/memory-record";
import type { Memory, Mention, RuleFile } from "../../model/memories/memory";
import { isWarning } from "../../model/memories/vocabulary";
import { INDEX } from "../../ports/git";
import type { Ports, Workspace } from "../../ports/workspace";
import { followAll, type Followed, followParts } from "../../read/following/follow";
import { missingPaths } from "../../read/following/moved-here";
import { guardsInForce } from "../../read/guards/guarded";
import type { PlacedWaiver, Unchecked, Violation } from "../../read/guards/scan";
import { findViolations, isAboutChanges } from "../../read/guards/violations";
import { isExpired } from "../../read/memories/expiry";
import { recordsWithContent, sharedView } from "../../read/memories/lookup";
import { present } from "../../read/memories/present";
import { findLostMentions } from "../../read/mentions/lost";
import { pointsTo } from "../../read/relevance/file-signals";
import { NEARNESS, nearnessOf } from "../../read/relevance/order";
import { rank } from "../../read/relevance/score";
import { ruleFileOf } from "../../read/sources/rule-file";
import { commitInBatches } from "../../write/commit";
import { recapture, replaceAnchors } from "../../write/memories/reanchor";
import { type GuardChange, guardChangesSince, type HeldRule, heldRules } from "../guards/changes";
import { guardsNotInForce, requireWholeJournal } from "../recovery/unread";
import { atRevision } from "../sources/at-revision";
import { listSources, type SourceStatus } from "../sources/status";
import { type Affected, affectedSince } from "./affected";
import { changesSince, type MemoryChange } from "./changes";
import { memoriesTouched, pinnedFiles, touchedFinder } from "./touched";

export interface CheckInput {
  /** A git revision. Only what this branch has touched since it left that one is checked. */
  since?: string;
  /** Checks what is staged, against the last commit. */
  staged?: boolean;
  /** Records the anchors that moved. */
  fix?: boolean;
  /** Leaves out all that is private, for a report that others will read. */
  sharedOnly?: boolean;
}

export interface CheckedAnchor extends Followed {
  memoryId: string;
  content: string;
  /** The anchor as it was recorded. */
  was: string;
}

export interface CheckedMention extends Omit<Mention, "paths"> {
  memoryId: string;
  content: string;
  /** The file that had it last. */
  path?: string;
  /** Where the rule is written, if it is in a rule file. */
  ruleFile?: RuleFile;
}

export interface CheckResult {
  /** With `since`: the memories that the branch most likely breaks or outdates, and what it does to the memories. */
  affected?: Affected[];
  changes?: MemoryChange[];
  /** Every anchor that is not fresh. */
  anchors: CheckedAnchor[];
  /** The names in memories that are renamed or gone. */
  mentions: CheckedMention[];
  /** With `since`, only those that the base did not have. */
  violations: Violation[];
  /** The files that a guard covers and could not be checked in. */
  unchecked: Unchecked[];
  /** With `since`: the waivers that the branch adds. */
  waivers?: PlacedWaiver[];
  /** With `since`: the guards that the branch adds, removes or narrows. */
  guardChanges?: GuardChange[];
  held: HeldRule[];
  /** Without `since`: the memories with guards on changes. Only uncommitted work was checked against them. */
  protectingUncommittedOnly?: string[];
  sources: SourceStatus[];
  /** With `since`: the constraints and gotchas on the files that were touched. */
  memories?: (Memory & { files: string[] })[];
  /** For a workspace below the top of its repository: its path there, with a `/`. */
  folder?: string;
  /** With `fix`: how many moved anchors were recorded. */
  fixed?: number;
}

export function check(workspace: Workspace, { since, staged, ...options }: CheckInput): CheckResult {
  const { git } = workspace;
  if (staged && (since !== undefined || options.fix))
    throw new HoldfastError("invalid", "What is staged is compared with the last commit, and cannot be fixed.");
  requireWholeJournal(workspace);
  const base = staged ? git.lastCommit() : since === undefined ? undefined : git.baseOf(since);
  if (staged && base === undefined) throw new HoldfastError("invalid", "Nothing is staged outside a git repository.");
  const result = staged
    ? atRevision(workspace, INDEX, "all", (index) =>
        checkTree({ ...index, git: git.staged() }, workspace, base, options),
      )
    : checkTree(workspace, workspace, base, options);
  return { ...result, unchecked: [...guardsNotInForce(workspace, options.sharedOnly), ...result.unchecked] };
}

/** `workspace` is what is checked: the working tree, or the index. */
function checkTree(
  workspace: Workspace,
  workingTree: Workspace,
  base: string | undefined,
  { fix, sharedOnly }: CheckInput,
): CheckResult {
  const { files, git } = workspace;
  if (workspace !== workingTree) requireWholeJournal(workspace);
  const touchedFiles = base === undefined ? undefined : git.touchedSince(base);
  const touched = touchedFiles && touchedFinder(touchedFiles, files.ignoreCase);
  const isInScope = (...places: Anchor[]) => !touched || places.some((place) => touched([place]).length > 0);
  // This asks git about all missing paths in one call. Following each anchor would make one call for each.
  missingPaths(workspace);

  const candidates =
    base === undefined ? workspace.memories.list({}).memories : memoriesTouched(workspace, base, touchedFiles ?? []);
  const viaModules = touched ? pinnedFiles(workspace, touched, sharedOnly) : new Map<string, string[]>();
  const followed = distinct([...candidates, ...workspace.memories.getAll([...viaModules.keys()])], ({ id }) => id)
    .flatMap((memory) => (sharedOnly ? (sharedView(workspace, memory) ?? []) : memory))
    .filter((memory) => memory.status !== "deprecated" && !isExpired(workspace, memory))
    // Sorting by path follows one file's anchors together, while that file is cached.
    .sort((a, b) => compareText(a.anchors[0]?.path ?? "", b.anchors[0]?.path ?? ""))
    .map((memory, done, all) => {
      workspace.progress("following anchors", done, all.length);
      return { memory, places: followAll(workspace, memory.anchors) };
    });
  const anchors = followed.flatMap(({ memory: { id, content }, places }) =>
    places
      .filter(({ stored, now }) => now.state !== "fresh" && isInScope(stored, now))
      .map(({ stored, now }): CheckedAnchor => ({ memoryId: id, ...now, was: formatAnchor(stored), content })),
  );
  anchors.sort((a, b) => compareText(a.path, b.path) || (a.startLine ?? 0) - (b.startLine ?? 0));
  const mentions = findLostMentions(
    workspace,
    followed.map(({ memory }) => memory),
    base,
  )
    .map(({ memory, paths: [path], ...mention }): CheckedMention => {
      const ruleFile = ruleFileOf(workspace, memory);
      return { memoryId: memory.id, ...mention, path, content: memory.content, ...(ruleFile && { ruleFile }) };
    })
    .filter(({ path = "", ruleFile }) =>
      [path, ruleFile?.path ?? path].some((place) =>
        isInScope({ kind: place.endsWith("/") ? "folder" : "path", path: place }),
      ),
    )
    .sort((a, b) => compareText(a.name, b.name));
  const changes = base && touchedFiles ? changesSince(workspace, base, touchedFiles) : undefined;
  // What the branch has just corrected was corrected for the new code.
  const except = new Set(
    changes?.flatMap(({ action, after }) => ((action === "reworded" || action === "superseded") && after) || []),
  );
  // A guard holds for a commit whether or not its own change is staged.
  const guarded = distinct(
    [...new Set([workspace, workingTree])].flatMap((each) => guardsInForce(each, sharedOnly)),
    ({ memory, scopes }) =>
      JSON.stringify([memory.id, memory.guards, scopes.map((some) => some.map(({ path }) => path))]),
  );
  const { waivers, ...findings } = findViolations(workspace, guarded, base);
  const protecting = [
    ...new Set(guarded.flatMap(({ memory }) => (memory.guards.some(isAboutChanges) ? memory.id : []))),
  ];
  const review =
    base === undefined
      ? protecting.length > 0 && { protectingUncommittedOnly: protecting }
      : {
          affected: affectedSince(workspace, base, { sharedOnly, except }),
          changes,
          waivers,
          guardChanges: guardChangesSince(workingTree, base, sharedOnly, workspace),
        };
  const held = heldRules(workspace, sharedOnly).filter(({ path }) => isInScope({ kind: "path", path }));
  const { sources } = listSources(workspace, { sharedOnly });
  const result: CheckResult = { ...review, anchors, mentions, ...findings, held, sources };

  const folder = sharedOnly ? git.prefix() : "";
  if (folder) result.folder = folder;
  if (touched) {
    const warnings = followed.flatMap(({ memory, places }) => {
      const now = places.map((place) => place.now);
      const onFiles = [...new Set([...touched(now), ...(viaModules.get(memory.id) ?? [])])];
      const shown = isWarning(memory.type) && onFiles.length > 0 ? present(workspace, memory, now) : undefined;
      if (!shown || shown.status === "candidate") return [];
      const isNamed = shown.mentions?.some((mention) => onFiles.some((file) => pointsTo(mention, file)));
      const matched = now.filter((anchor) => isInScope(anchor));
      const nearness = Math.min(isNamed ? NEARNESS.mention : NEARNESS.module, ...matched.map(nearnessOf));
      const visible = sharedOnly ? withoutPrivateConflicts(workspace, shown) : shown;
      return { memory: { ...visible, files: onFiles }, nearness, ageKey: memory.ageKey ?? "" };
    });
    result.memories = rank(workspace, warnings, { files: touchedFiles }).map(({ memory }) => memory);
  }
  if (!fix) return result;

  const moved = anchors.filter(({ state }) => state === "moved");
  const groups = [...new Set(moved.map(({ content }) => content))].map((content) =>
    replaceAnchors(recordsWithContent(workspace, content).filter(isCurrent), (anchor) => {
      const parts = followParts(workspace, anchor);
      return parts[0]?.state === "moved" && isInScope(anchor, ...parts) ? recapture(workspace, anchor) : anchor;
    }),
  );
  commitInBatches(workspace, groups);
  return { ...result, fixed: moved.length };
}

function withoutPrivateConflicts(workspace: Ports<"memories">, memory: Memory): Memory {
  const isShared = (id: string) => workspace.memories.get(id)?.private === false;
  return {
    ...memory,
    conflictsWith: memory.conflictsWith.filter(({ id }) => isShared(id)),
    disputedWith: memory.disputedWith.filter(isShared),
  };
}

/** Whether a check fails. */
export function hasFailed(result: CheckResult, isStrict = false): boolean {
  const { anchors, mentions, violations, unchecked, sources, guardChanges = [] } = result;
  const hasDoubts =
    mentions.some(({ state }) => state === "missing") ||
    unchecked.length > 0 ||
    guardChanges.some(({ action }) => action !== "added");
  return (
    violations.length > 0 || anchors.some(isStale) || sources.some(({ missing }) => missing) || (isStrict && hasDoubts)
  );
}
