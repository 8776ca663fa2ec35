import { formatAnchor, type StoredAnchor } from "../anchors/anchor";
import { matchingAnchors } from "../anchors/match";
import { commitInBatches } from "../changes/commit";
import { isCurrent } from "../fold/memory-record";
import { compareText } from "../fold/order";
import { memoriesFor } from "../matching/applicable";
import { isExpired } from "../memories/expiry";
import { sharedView, twinsOf } from "../memories/lookup";
import type { Memory } from "../memories/memory";
import { isWarning } from "../memories/vocabulary";
import type { Workspace } from "../workspace";
import { lostPlaces } from "./arrivals";
import { follow, followAll, type Followed } from "./follow";
import { recapture, replaceAnchors } from "./reanchor";

export interface CheckInput {
  /** A git revision. Only what this branch has touched since it left that one is checked. */
  since?: string;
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

export interface CheckResult {
  /** Every anchor that is not fresh. */
  anchors: CheckedAnchor[];
  /** With `since`: the constraints and gotchas on the files that were touched. */
  memories?: (Memory & { files: string[] })[];
  /** With `fix`: how many moved anchors were recorded. */
  fixed?: number;
}

export function check(workspace: Workspace, { since, fix, sharedOnly }: CheckInput): CheckResult {
  const { store, files, git } = workspace;
  const touched = since === undefined ? undefined : git.touchedSince(since);
  const isTouched = (anchor: StoredAnchor) =>
    !touched || touched.some((file) => matchingAnchors([anchor], file, files.ignoreCase).length > 0);
  lostPlaces(workspace);

  const memories = store
    .list({})
    .memories.flatMap((memory) => (sharedOnly ? (sharedView(store, memory) ?? []) : memory))
    .filter(
      (memory) => memory.anchors.some(isTouched) && memory.status !== "deprecated" && !isExpired(workspace, memory),
    )
    // One file's anchors are followed together, while it is at hand.
    .sort((a, b) => compareText(a.anchors[0]?.path ?? "", b.anchors[0]?.path ?? ""));
  const anchors = memories.flatMap(({ id, content, anchors }) =>
    followAll(workspace, anchors.filter(isTouched))
      .filter(({ now }) => now.state !== "fresh")
      .map(({ stored, now }): CheckedAnchor => ({ memoryId: id, ...now, was: formatAnchor(stored), content })),
  );
  anchors.sort((a, b) => compareText(a.path, b.path) || (a.startLine ?? 0) - (b.startLine ?? 0));

  const result: CheckResult = { anchors, ...(touched && { memories: warningsOn(workspace, touched, sharedOnly) }) };
  if (!fix) return result;
  const moved = anchors.filter(({ state }) => state === "moved");
  const groups = [...new Set(moved.map(({ content }) => content))].map((content) =>
    replaceAnchors(twinsOf(store, content).filter(isCurrent), (anchor) => {
      const now = follow(workspace, anchor);
      return now.state === "moved" && isTouched(anchor) ? recapture(workspace, anchor, now) : anchor;
    }),
  );
  commitInBatches(workspace, groups);
  return { ...result, fixed: moved.length };
}

function warningsOn(workspace: Workspace, touched: string[], sharedOnly = false) {
  const found = new Map<string, Memory & { files: string[] }>();
  for (const file of touched) {
    for (const { matched, reasons, scope, module, ...memory } of memoriesFor(workspace, {
      file: `./${file}`,
      sharedOnly,
    }).memories) {
      if (!isWarning(memory.type) || scope === "project") continue;
      found.set(memory.id, { ...memory, files: [...(found.get(memory.id)?.files ?? []), file] });
    }
  }
  return [...found.values()];
}
