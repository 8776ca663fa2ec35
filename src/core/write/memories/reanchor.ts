import { attempt, HoldfastError } from "../../base/errors";
import { distinct } from "../../base/lists";
import { type Anchor, anchorKey, placeOf, type StoredAnchor } from "../../model/anchors/anchor";
import type { Step } from "../../model/changes/change";
import type { MemoryRecord } from "../../model/fold/memory-record";
import type { FollowPorts } from "../../ports/workspace";
import { capture } from "../../read/following/capture";
import { followParts } from "../../read/following/follow";
import { editSteps } from "./edit";

/** The anchors recorded afresh where they are now. One that is missing stays as it is. */
export function recaptureAll(workspace: FollowPorts, anchors: StoredAnchor[]): StoredAnchor[] {
  return distinct(
    anchors.flatMap((anchor) => recapture(workspace, anchor)),
    anchorKey,
  );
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
    const changed = pairs.filter(({ before, after }) => JSON.stringify([before]) !== JSON.stringify(after));
    return editSteps([record], {
      removeAnchors: changed.map(({ before }) => before),
      addAnchors: changed.flatMap(({ after }) => after),
    });
  });
}
