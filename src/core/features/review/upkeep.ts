import { age, count } from "../../base/text/plain";
import { DAY } from "../../base/time";
import { type Anchor, anchorKey, formatAnchor } from "../../model/anchors/anchor";
import type { Step } from "../../model/changes/change";
import type { StoredMemory } from "../../model/memories/memory";
import { daysUnverified, HALF_LIFE_DAYS } from "../../model/memories/status";
import { PRIORITIES, shortId } from "../../model/memories/vocabulary";
import type { CommitPorts, FollowPorts, Ports, PresentPorts, Workspace } from "../../ports/workspace";
import { linkStep } from "../../read/conflicts/links";
import { lastFoundStale } from "../../read/following/stale";
import { staleAnchors } from "../../read/memories/describe";
import { isExpired } from "../../read/memories/expiry";
import { presentFollowed } from "../../read/memories/present";
import { commit } from "../../write/commit";
import { parseAnchors } from "../../write/memories/details";
import { NARROWING, narrows } from "../../write/memories/merge";
import { nearestPlace } from "../../write/memories/reanchor";
import { updateMemory } from "../../write/proposals/propose";
import { isProposalFor, proposeMerges } from "../consolidation/consolidate";
import { duplicateGroups } from "../consolidation/groups";
import { deprecateMemories } from "../lifecycle/retire";
import { verification, verifyMemories } from "../lifecycle/verify";
import { approveProposals } from "../proposals/decide";
import { itemId, type OpenItem, writing } from "./item";

/** A year after a large import every memory is due, and nobody reads such a list. The rest follow as these are settled. */
const MAX_UNVERIFIED = 200;

export function staleItems(workspace: PresentPorts & FollowPorts & CommitPorts): OpenItem[] {
  return lastFoundStale(workspace).flatMap((id): OpenItem[] => {
    const stored = workspace.memories.get(id);
    const memory = stored && presentFollowed(workspace, stored);
    const stale = memory && !memory.expired ? staleAnchors(memory) : [];
    if (!stored || !memory || stale.length === 0) return [];
    const places = stale.map(
      (anchor) => `${formatAnchor(anchor)} ${anchor.state === "changed" ? "has changed" : "is missing"}`,
    );
    return [
      aboutOne("stale", stored, places.join(", "), [
        stillTrue(workspace, stored, memory.anchors, stale),
        deprecation(id),
      ]),
    ];
  });
}

/** Verifies a memory. A missing anchor that makes it stale goes to the nearest place, and any other is dropped. */
function stillTrue(
  workspace: FollowPorts & CommitPorts & Ports<"records">,
  memory: StoredMemory,
  anchors: Anchor[],
  stale: Anchor[],
): OpenItem["choices"][number] {
  const lost = anchors.filter(({ state }) => state === "missing");
  const newPaths = new Map<string, string>();
  for (const anchor of lost.filter((each) => stale.includes(each))) {
    const newPath = nearestPlace(workspace, anchor.path);
    if (newPath !== undefined) newPaths.set(anchorKey(anchor), newPath);
  }
  const moveAnchor = (_: Anchor, now: Anchor) => {
    const newPath = newPaths.get(anchorKey(now));
    return newPath === undefined ? undefined : parseAnchors(workspace, [`./${newPath}`])[0];
  };
  const moving =
    newPaths.size > 0
      ? `it is anchored to ${[...new Set(newPaths.values())].join(", ")}`
      : lost.length === anchors.length
        ? "it applies project-wide"
        : "the missing anchor is dropped";
  return {
    label: "Still true",
    detail: lost.length > 0 ? moving : "it is anchored to the code as it is now",
    take: () => commit(workspace, verification(workspace, memory, moveAnchor)),
  };
}

export function expiredItems(workspace: Workspace): OpenItem[] {
  return workspace.memories
    .list({ hasTimeLimit: true })
    .memories.filter((memory) => isExpired(workspace, memory))
    .map((memory) => {
      const { id } = memory;
      return aboutOne("expired", memory, "It has expired, and applies to nothing", [
        { label: "Renew", detail: "its time starts again", take: () => verifyMemories(workspace, { ids: [id] }) },
        deprecation(id),
        {
          label: "Keep for good",
          detail: "it no longer expires",
          take: () => updateMemory(workspace, { id, ttl: "never" }),
        },
      ]);
    });
}

export function unverifiedItems(workspace: PresentPorts & FollowPorts & CommitPorts & Ports<"proposals">): OpenItem[] {
  const now = workspace.now();
  const unverifiedSince = new Date(now.getTime() - (HALF_LIFE_DAYS - 1) * DAY).toISOString();
  return PRIORITIES.toReversed()
    .flatMap((priority) => workspace.memories.list({ priority, unverifiedSince }, MAX_UNVERIFIED).memories)
    .filter((memory) => daysUnverified(memory, now) >= HALF_LIFE_DAYS && !isExpired(workspace, memory))
    .slice(0, MAX_UNVERIFIED)
    .map((memory) => {
      const { id, lastVerified, createdAt } = memory;
      const summary = lastVerified
        ? `Last verified ${age(lastVerified, now)}`
        : `Written ${age(createdAt, now)}, and never verified`;
      return aboutOne("unverified", memory, summary, [
        { label: "Still true", detail: "it is verified", take: () => verifyMemories(workspace, { ids: [id] }) },
        deprecation(id),
      ]);
    });
}

/** The groups for which consolidation has not made a proposal yet. */
export function duplicateItems(workspace: Workspace): OpenItem[] {
  const waiting = workspace.proposals.merges().filter(({ state }) => state === "waiting");
  return duplicateGroups(workspace).flatMap((group): OpenItem[] => {
    const [lead, ...others] = group;
    if (!lead || waiting.some((proposal) => isProposalFor(proposal, group))) return [];
    const proposed = () => ({ ids: proposeMerges(workspace, [group]) });
    const named = others.length > 3 ? count(others.length, "other") : others.map(({ id }) => shortId(id)).join(" and ");
    const item = aboutOne(
      "duplicate",
      lead,
      `It says nearly the same as ${named}${narrows(group) ? `; ${NARROWING}` : ""}`,
      [
        {
          label: "Merge",
          detail: "one memory supersedes them all",
          take: () => approveProposals(workspace, proposed()),
        },
        { label: "Keep apart", detail: "nobody is asked again", take: writing(() => keepingApart(group)) },
      ],
    );
    return [{ ...item, id: itemId(...group.map(({ id, updatedAt }) => id + updatedAt)) }];
  });
}

function keepingApart(group: StoredMemory[]): Step[] {
  return group.flatMap((memory, place) =>
    group
      .slice(place + 1)
      .map((other) => linkStep({ ...memory, journal: memory.private ? "personal" : "shared" }, other, "compatible")),
  );
}

function aboutOne(
  kind: OpenItem["kind"],
  memory: StoredMemory,
  summary: string,
  choices: OpenItem["choices"],
): OpenItem {
  const { id, content, priority, updatedAt } = memory;
  return { id: itemId(kind, id, updatedAt), kind, memoryId: id, subject: content, summary, priority, choices };
}

function deprecation(id: string): OpenItem["choices"][number] {
  return {
    label: "Deprecate",
    detail: "it no longer holds",
    take: (workspace) => deprecateMemories(workspace, { ids: [id] }),
  };
}
