import { attempt, HoldfastError } from "../../base/errors";
import { distinct } from "../../base/lists";
import { type Anchor, anchorKey, placeOf, type StoredAnchor } from "../../model/anchors/anchor";
import type { Step } from "../../model/changes/change";
import type { MemoryRecord } from "../../model/fold/memory-record";
import type { FollowPorts, Ports } from "../../ports/workspace";
import { capture } from "../../read/following/capture";
import { followParts } from "../../read/following/follow";
import { parseAnchors } from "./details";
import { editSteps } from "./edit";

/** The anchors that a successor inherits: each as it is now, or the nearest place that is left if its code has gone. */
export function inheritedAnchors(workspace: FollowPorts, anchors: StoredAnchor[]): StoredAnchor[] {
  const inherited = anchors.flatMap((anchor) => {
    const [now] = followParts(workspace, anchor);
    // An anchor with no snapshot names something that did not exist yet.
    const nearest = now?.state === "missing" && anchor.snapshot ? nearestPlace(workspace, now.path) : undefined;
    return nearest === undefined ? recapture(workspace, anchor) : parseAnchors(workspace, [`./${nearest}`]);
  });
  return distinct(inherited, anchorKey);
}

/** An anchor recorded afresh at each place where it is now, or as it is if it is missing. */
export function recapture(workspace: FollowPorts, anchor: StoredAnchor): StoredAnchor[] {
  return followParts(workspace, anchor).map((now) => {
    const captured = now.state === "missing" ? anchor : attempt(() => capture(workspace, placeOf(now)));
    return captured instanceof HoldfastError ? anchor : captured;
  });
}

/** Replaces anchors record by record, so that each stays in its own journal. Undefined takes one off. */
export function replaceAnchors(
  records: MemoryRecord[],
  replace: (anchor: StoredAnchor) => Anchor | Anchor[] | undefined,
): Step[] {
  return records.flatMap((record) => {
    const pairs = record.anchors.map((before) => ({ before, after: [replace(before) ?? []].flat() }));
    const changed = pairs.filter(({ before, after }) => comparable([before]) !== comparable(after));
    return editSteps([record], {
      removeAnchors: changed.map(({ before }) => before),
      addAnchors: changed.flatMap(({ after }) => after),
    });
  });
}

/** A snapshot's commit alone is no reason to record it again. */
function comparable(anchors: Anchor[]): string {
  return JSON.stringify(anchors, (key, value: unknown) => (key === "commit" ? undefined : value));
}

/** The file of some missing code, or else the closest folder above it that is still there. */
export function nearestPlace({ files }: Ports<"files">, path: string): string | undefined {
  const segments = path.split("/").filter(Boolean);
  return segments.map((_, index) => segments.slice(0, index + 1).join("/")).findLast((place) => files.kindOf(place));
}
