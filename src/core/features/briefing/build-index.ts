import { cached } from "../../base/cache";
import { groupBy } from "../../base/lists";
import { type Anchor, isExclusion, placeOf } from "../../model/anchors/anchor";
import { rootFolderOf } from "../../model/anchors/glob";
import { globAnchors } from "../../model/anchors/match";
import { foldCase, foldersOf } from "../../model/anchors/path";
import { isAboutCommands, shownGuard } from "../../model/memories/guard-kinds";
import type { Memory, StoredMemory } from "../../model/memories/memory";
import { isVisibleTo } from "../../model/memories/vocabulary";
import type { Workspace } from "../../ports/workspace";
import { inForce } from "../../read/applicable/applicable";
import { contributions } from "../../read/applicable/modules";
import { missingPaths } from "../../read/following/moved-here";
import { type Guarded, guardsInForce, onEdits } from "../../read/guards/guarded";
import { expiryOf } from "../../read/memories/expiry";
import { presentFollowed } from "../../read/memories/present";
import { filesNamedBy, lostMentions } from "../../read/mentions/mentions";
import { withExceptions } from "../../read/relevance/exceptions";
import { codeNamesOf } from "../../read/relevance/file-signals";
import { NEARNESS } from "../../read/relevance/order";
import { TreeTies } from "../../read/relevance/ties";
import { currentTask, projectOf } from "../../read/work/lookup";
import { guardStates } from "../guards/changes";
import { unreadChanges } from "../recovery/unread";
import { isForAgent, itemOf, sourcesOf } from "./brief";
import { commandGuardsOf } from "./command-guards";
import { type IndexedItem, type IndexedMemory, type IndexEntry, type Sections, TEXTS_IN_A_PAGE } from "./index-format";
import { sectionsToTell } from "./moved";
import { contentWordsOf, rarityTest } from "./prompt";

export interface HookIndexData {
  sections: [name: string, value: Sections[keyof Sections]][];
  /** The workspace's folders, each with its `/`. */
  folders: string[];
  /** It holds until one of these files changes, a candidate is used, or a memory expires. */
  sources: string[];
  candidates: string[];
  until: number;
}

/** All that one agent's hooks need for their common answers. */
export function buildHookIndex(workspace: Workspace, { reader }: { reader: string }): HookIndexData {
  const now = workspace.now().getTime();
  missingPaths(workspace);
  const rows = workspace.memories.list({}).memories;
  const all = rows.map((row) => presentFollowed(workspace, row));
  const forAgent = new Map(
    inForce(all).flatMap((memory) => (isForAgent(workspace, reader, memory) ? [[memory.id, memory]] : [])),
  );
  const visible = new Map(
    inForce(all).flatMap((memory) => (isVisibleTo(memory.namespace, reader) ? [[memory.id, memory]] : [])),
  );
  const moved = sectionsToTell<IndexedItem>(
    workspace,
    (id) => visible.get(id),
    (memory) => indexedItem(workspace, memory, workspace.memories.get(memory.id)),
    (item) => ({ ...item, files: [] }),
  );
  const expiries = rows.flatMap((row) => (row.ttl && expiryOf(workspace, row)?.time) ?? []);
  return {
    sections: [
      ...folderSections(workspace, rows, all, forAgent),
      ...promptSections(workspace, reader, [...forAgent.values()]),
      ...guardSections(workspace),
      ["moved", moved],
      ["states", guardStates(workspace)],
    ],
    folders: [...new Set(workspace.files.list().flatMap(foldersOf))],
    sources: sourcesOf(workspace),
    candidates: all.flatMap(({ id, status }) => (status === "candidate" ? id : [])),
    until: expiries.reduce((first, time) => (time >= now ? Math.min(first, time) : first), Number.MAX_SAFE_INTEGER),
  };
}

function folderSections(workspace: Workspace, rows: StoredMemory[], all: Memory[], forAgent: Map<string, Memory>) {
  const task = currentTask(workspace);
  const project = task && projectOf(workspace, task)?.id;
  const stored = new Map(rows.map((row) => [row.id, row]));
  const ties = new TreeTies(workspace);
  const indexed = (memory: Memory): IndexedMemory => {
    const { id, priority, type, weight, content, mentions, ruleFile } = memory;
    const unit = forAgent.has(id) ? withExceptions(workspace, memory, all) : [];
    // Outside a rule file, what goes with a memory depends on what else applies.
    const isSure = ruleFile !== undefined || unit.length === 1;
    const items = (isSure ? unit : unit.filter((each) => each === id)).flatMap((each) => forAgent.get(each) ?? []);
    const names = codeNamesOf(content).filter((name) => ties.weightOfUse(name, memory));
    return {
      id,
      priority,
      type,
      weight,
      mentions,
      content: names.join(" "),
      weights: Object.fromEntries(names.map((name) => [name, ties.weightOfUse(name, memory)])),
      places: ties.placesOf(memory),
      wording: ties.wordingOf(memory),
      narrow: memory.anchors.filter((anchor) => ties.isNarrowAnchor(anchor, memory)).map(({ path }) => path),
      items: items.map((each) => indexedItem(workspace, each, stored.get(each.id), isSure)),
    };
  };

  const applying = new Map(inForce(all, task && { project }).map((memory) => [memory.id, memory]));
  const memories = new Map<string, IndexedMemory>();
  const entryOf = (id: string, place: Omit<IndexEntry, "memory" | "ageKey">): IndexEntry[] => {
    const memory = applying.get(id);
    const ageKey = stored.get(id)?.ageKey ?? "";
    return memory ? [{ ...place, ageKey, memory: cached(memories, id, () => indexed(memory)) }] : [];
  };
  const entries = [
    ...all.flatMap(({ id, anchors, project: own }) => {
      if (anchors.length > 0) return entryOf(id, { anchors: anchors.map(placeOf) });
      return !own || own === project ? entryOf(id, { anchors: [], nearness: NEARNESS.project }) : [];
    }),
    ...contributions(workspace, { stage: task?.fields.stage, isAnyFile: true }, []).flatMap(
      ({ memory, patterns, rank, pin }) =>
        entryOf(memory.id, { anchors: globAnchors(patterns), nearness: NEARNESS.module, module: rank, pin }),
    ),
  ];
  const homed = entries.flatMap((entry) => homesOf(entry.anchors).map((home) => ({ home, entry })));
  return Array.from(
    groupBy(homed, ({ home }) => home),
    ([home, some]): [string, IndexEntry[]] => [`folder ${home}`, some.map(({ entry }) => entry)],
  );
}

function indexedItem(
  workspace: Workspace,
  memory: Memory,
  stored: StoredMemory | undefined,
  isSure = true,
): IndexedItem {
  const row = stored ?? memory;
  const files = [...placesOf(memory.anchors), ...filesNamedBy(workspace, row)];
  const isKnown = isSure && isInPlace(row.anchors, memory.anchors) && lostMentions(memory).length === 0;
  return { ...itemOf(memory), files: isKnown ? [...new Set(files)] : undefined };
}

/** The folders in or below which all files are that some anchors match. */
function homesOf(anchors: Anchor[]): string[] {
  const homes = anchors
    .filter((anchor) => !isExclusion(anchor))
    .map(({ kind, path }) => foldCase(kind === "glob" ? rootFolderOf(path) : path.slice(0, path.lastIndexOf("/") + 1)));
  return homes.length > 0 ? [...new Set(homes)] : [""];
}

/** What is missing or has left its place can turn up anywhere, which no few files would show. */
function isInPlace(recorded: Anchor[], now: Anchor[]): boolean {
  return now.every(({ state, path }) => state !== "missing" && recorded.some((anchor) => anchor.path === path));
}

/** The files and folders whose change can move some anchors. */
function placesOf(anchors: Anchor[]): string[] {
  return anchors.flatMap((anchor) =>
    anchor.kind !== "glob" ? anchor.path : isExclusion(anchor) ? [] : rootFolderOf(anchor.path) || [],
  );
}

function promptSections({ search }: Workspace, reader: string, memories: Memory[]): HookIndexData["sections"] {
  const isRare = rarityTest(search.index({ reader }));
  const numbers = new Map<string, number[]>();
  for (const [number, memory] of memories.entries())
    for (const term of new Set(contentWordsOf(memory).map((word) => word.term)))
      cached(numbers, term, () => []).push(number);
  const terms = groupBy(
    [...numbers].filter(([term]) => isRare(term)),
    ([term]) => `terms ${term.charAt(0)}`,
  );
  const pages = groupBy(memories.entries(), ([number]) => `texts ${Math.floor(number / TEXTS_IN_A_PAGE)}`);
  return [
    ...terms,
    ...Array.from(pages, ([name, page]): [string, Sections["texts"]] => [
      name,
      page.map(([, { content, title }]) => ({ content, title })),
    ]),
  ];
}

function guardSections(workspace: Workspace): HookIndexData["sections"] {
  const all = guardsInForce(workspace);
  const isSure = ({ memory, scopes: [own = []] }: Guarded) =>
    // A glob with a choice of folders follows each of them.
    isInPlace(memory.anchors, own) && !own.some(({ path }) => /\{.*\//.test(path));
  const guarded = onEdits(all).map((each) => {
    const [own = []] = each.scopes;
    const scopes = own.length > 0 && isSure(each) ? each.scopes.map((anchors) => anchors.map(placeOf)) : undefined;
    return { guards: each.memory.guards.map(shownGuard), scopes, files: placesOf(own) };
  });
  const onCommands = all.filter(({ memory }) => memory.guards.some(isAboutCommands));
  const files = onCommands.every(isSure) ? onCommands.flatMap(({ scopes: [own = []] }) => placesOf(own)) : undefined;
  return [
    ["guards", { guarded, links: [...workspace.files.links()], hasUnread: unreadChanges(workspace).length > 0 }],
    ["commands", { guards: commandGuardsOf(onCommands), files }],
  ];
}
