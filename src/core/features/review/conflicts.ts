import { distinct } from "../../base/lists";
import type { Step } from "../../model/changes/change";
import { rivalsIn } from "../../model/findings";
import { isCurrent } from "../../model/fold/memory-record";
import type { StoredMemory } from "../../model/memories/memory";
import { highestOf } from "../../model/memories/vocabulary";
import type { Store } from "../../ports/store";
import type { Workspace } from "../../ports/workspace";
import { linkStep, openConflictsOf } from "../../read/conflicts/links";
import { isExpired } from "../../read/memories/expiry";
import { twinsOf } from "../../read/memories/lookup";
import { itemId, writing, type OpenItem } from "./item";

export function conflictItems(workspace: Workspace): OpenItem[] {
  const { store } = workspace;
  const flagged = [...new Set([...store.flaggedIds(), ...rivalsIn(workspace.findings.read()).keys()])]
    .flatMap((id) => store.memory(id) ?? [])
    .filter((memory) => !isExpired(workspace, memory));
  const items = flagged.flatMap((memory) =>
    openConflictsOf(workspace, memory).flatMap(({ id, reason }): OpenItem[] => {
      const other = store.memory(id);
      if (!other) return [];
      const own = { ...memory, journal: memory.private ? "personal" : "shared" } as const;
      const keepBoth = {
        label: "Keep both",
        detail: "they do not conflict",
        take: writing(() => [linkStep(own, other, "compatible")]),
      };
      const choices = [...oneOf(store, [memory, other]), keepBoth];
      const summary = `Possible conflict: ${reason}`;
      return [
        {
          id: itemId(...[memory.id, id].sort()),
          kind: "conflict",
          memoryId: memory.id,
          subject: memory.content,
          summary,
          priority: highestOf([memory, other]),
          choices,
        },
      ];
    }),
  );
  return distinct(items, ({ id }) => id);
}

/** Each memory may supersede the rest, except that a private one cannot supersede a shared one. */
export function oneOf(store: Store, rivals: StoredMemory[]): OpenItem["choices"] {
  const hasShared = rivals.some((memory) => !memory.private);
  return rivals
    .filter((winner) => !hasShared || !winner.private)
    .map((winner) => ({
      label: winner.content,
      detail: `by ${winner.provenance.author ?? "someone"}; keep this, and supersede the other`,
      take: writing(() =>
        rivals
          .filter((loser) => loser !== winner)
          .flatMap((loser) => twinsOf(store, loser.content).filter(isCurrent))
          .map(({ id, journal }): Step => ({ journal, operation: { op: "memory.supersede", id, by: winner.id } })),
      ),
    }));
}
