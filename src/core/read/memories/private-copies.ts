import { OVERLAY_ID } from "../../model/changes/sources";
import { successionsOf } from "../../model/fold/memory-record";
import type { StoredMemory } from "../../model/memories/memory";
import type { Ports } from "../../ports/workspace";

/**
 * A private tag or anchor on a shared memory is a private record with the same text, and it stays current when the
 * shared one is retired. Verifying it says that it still holds for its owner.
 */
export function isRetiredByTeam({ records }: Ports<"records">, memory: StoredMemory): boolean {
  if (!memory.private || memory.proposal || memory.status === "deprecated") return false;
  const { createdAt, lastVerified } = memory;
  return (
    records
      .withContent(memory.content)
      .filter((record) => record.journal === "shared" && record.createdAt <= createdAt)
      .flatMap((record) => [...record.deprecations, ...successionsOf(record)])
      // An edit of a followed file has no time of its own.
      .some(({ change, time }) => (change.id === OVERLAY_ID ? !lastVerified : time > (lastVerified ?? createdAt)))
  );
}
