import { readPattern } from "../../analysis/commands/match";
import { SAFE_PREFIX, type Waiver } from "../../analysis/guards/waivers";
import { holdsRuleOf } from "../../analysis/rules/moved-path";
import { groupBy } from "../../base/lists";
import { type Anchor, isExclusion, type StoredAnchor } from "../../model/anchors/anchor";
import { rootFolderOf } from "../../model/anchors/glob";
import { globAnchors, matchingAnchors } from "../../model/anchors/match";
import { named } from "../../model/fold/entries";
import { type Guard, isAboutCommands, UNREADABLE_GUARD } from "../../model/memories/guard-kinds";
import type { StoredMemory } from "../../model/memories/memory";
import { statusByUse } from "../../model/memories/status";
import type { GuardPorts, Ports } from "../../ports/workspace";
import { selects } from "../applicable/modules";
import { followAll, type Followed } from "../following/follow";
import { isExpired } from "../memories/expiry";
import { recordsWithContent, sharedView } from "../memories/lookup";
import { recordsOfRow } from "../../model/fold/row";
import { anchorsOf } from "./anchors";

export type Guarding = Pick<StoredMemory, "id" | "type" | "content" | "anchors" | "guards" | "provenance">;

/** Those of a memory's guards that have one scope, and the files that they cover. */
export interface Guarded {
  /** With only these guards, and with their scope as its anchors. */
  memory: Guarding;
  places: { stored: StoredAnchor; now: Followed }[];
  /** Whether the scope is the guards' own, and not the memory's. */
  hasOwnScope: boolean;
  /** It covers what any of these lists matches. An empty one matches all files. */
  scopes: Anchor[][];
  /** Its memory's, and those of the memory's earlier versions. */
  ids(): string[];
  covers(path: string): boolean;
  /** Whether it may cover a file in a folder whose files are not known. */
  mayCoverIn(folder: string): boolean;
  /** For a path in an earlier revision, which the memory's anchors may since have left. */
  covered(path: string): boolean;
  isNamedBy(waiver: Waiver): boolean;
}

/** The memories whose guards are in force: those that are current and approved. */
export function guardsInForce(workspace: GuardPorts, sharedOnly = false): Guarded[] {
  const isInForce = (memory: StoredMemory) =>
    memory.guards.length > 0 &&
    memory.status !== "deprecated" &&
    statusByUse(memory.status, memory.confidence, () => workspace.activity.uses(memory.id)) !== "candidate" &&
    !isExpired(workspace, memory);
  return workspace.memories
    .withGuards()
    .flatMap((memory) => (sharedOnly ? (sharedView(workspace, memory) ?? []) : memory))
    .filter(isInForce)
    .flatMap((memory) => guardedBy(workspace, memory, sharedOnly));
}

/** The guards that the state of a file can break. */
export function onFiles(all: Guarded[]): Guarded[] {
  return onEdits(all).filter(({ memory }) => !memory.guards.some(({ before }) => before === "edit"));
}

/** The guards that an agent's edit can break. */
export function onEdits(all: Guarded[]): Guarded[] {
  return all.filter(({ memory }) => !memory.guards.some(isAboutCommands));
}

export function guardedBy(workspace: GuardPorts, memory: Guarding, sharedOnly = false): Guarded[] {
  const isReadable = (guard: Guard) => !isAboutCommands(guard) || typeof readPattern(guard.pattern ?? "") !== "string";
  const readable = memory.guards.map((guard) => (isReadable(guard) ? guard : UNREADABLE_GUARD));
  const groups = groupBy(readable, (guard) =>
    JSON.stringify([guard.in, isAboutCommands(guard) ? guard.kind : guard.before]),
  );
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    // A command is forbidden wherever the agent is, whichever files its memory is about.
    const texts = first.in ?? (first.kind === "forbid-command" ? [] : undefined);
    const own = texts && anchorsOf(workspace, first, texts);
    const guards = texts && !own ? [UNREADABLE_GUARD] : [first, ...others];
    return withScope(workspace, { ...memory, guards, anchors: own ?? memory.anchors }, own !== undefined, sharedOnly);
  });
}

function withScope(workspace: GuardPorts, memory: Guarding, hasOwnScope: boolean, sharedOnly: boolean): Guarded {
  const { files, records } = workspace;
  const matches = (anchors: Anchor[], path: string) => matchingAnchors(anchors, path, files.ignoreCase).length > 0;
  const places = followAll(workspace, memory.anchors);
  const now = places.map((place) => place.now);
  const scopes = [now, ...(now.length > 0 && !hasOwnScope ? modulePatterns(workspace, memory, sharedOnly) : [])];
  // A rule's own file has the words that it forbids.
  const ruleFile = memory.provenance.tool === undefined ? undefined : memory.provenance.file;
  const covers = (path: string) =>
    !holdsRuleOf(ruleFile, path) && (now.length === 0 || scopes.some((anchors) => matches(anchors, path)));
  let former: Anchor[] | undefined;
  let known: string[] | undefined;
  const ids = () => (known ??= idsLeadingTo(workspace, memory));
  return {
    memory,
    places,
    hasOwnScope,
    scopes,
    ids,
    covers,
    mayCoverIn(folder) {
      const inside = folder.replace(/\/?$/, "/");
      const reaches = ({ kind, path }: Anchor) =>
        path.startsWith(inside) ||
        (kind === "glob" && /\*\*|^[^/]*$/.test(path) && inside.startsWith(rootFolderOf(path)));
      const isExcluded = (anchors: Anchor[]) =>
        anchors.some(isExclusion) && !matches(anchors.filter(isExclusion), `${inside}x`);
      return (
        covers(`${inside}x`) ||
        scopes.some((anchors) => !isExcluded(anchors) && anchors.some((each) => !isExclusion(each) && reaches(each)))
      );
    },
    covered(path) {
      // Only a file that has gone can have been renamed. One that is still there was taken out of the scope.
      if (covers(path) || files.kindOf(path)) return covers(path);
      former ??= named(hasOwnScope ? [] : records.history(memory.id), "memory.create", "memory.update").flatMap(
        ({ operation }) => operation.add?.anchors ?? [],
      );
      return matches([...memory.anchors, ...former.filter((anchor) => !isExclusion(anchor))], path);
    },
    isNamedBy: ({ prefix }) =>
      ids().some((id) => id.startsWith(prefix)) &&
      (prefix.length >= SAFE_PREFIX || records.findIds(prefix).every((id) => ids().includes(id))),
  };
}

/** The patterns of the modules that bring a memory to other files. One that depends on a task's stage does not count. */
function modulePatterns(workspace: GuardPorts, { id, content }: Guarding, sharedOnly: boolean): Anchor[][] {
  const modules = workspace.modules
    .all()
    .filter(({ fields }) => fields.filePatterns.length > 0 && fields.workflowStages.length === 0);
  const stored = modules.length > 0 ? workspace.memories.get(id) : undefined;
  if (!stored || stored.status === "deprecated") return [];
  const pins = recordsOfRow(recordsWithContent(workspace, content)).flatMap((record) =>
    !sharedOnly || record.journal === "shared" ? record.pins : [],
  );
  return modules
    .filter(
      (module) =>
        pins.some((pin) => pin.module === module.id) || selects(module.fields, stored, workspace.files.ignoreCase),
    )
    .map(({ fields }) => globAnchors(fields.filePatterns));
}

/** A successor inherits guards, so the waivers that name its predecessors go on holding. */
export function idsLeadingTo(workspace: Ports<"records">, { id, content }: Guarding): string[] {
  const ids = new Set([id, ...recordsWithContent(workspace, content).map((record) => record.id)]);
  for (const each of ids) for (const { old } of workspace.records.predecessors(each)) ids.add(old);
  return [...ids];
}
