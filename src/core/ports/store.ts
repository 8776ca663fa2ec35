import type { Anchor } from "../model/anchors/anchor";
import type { Entry, JournalName, Link } from "../model/changes/change";
import type { MemoryRecord } from "../model/fold/memory-record";
import type { ModuleRecord } from "../model/fold/module-record";
import type { ProposalRecord } from "../model/fold/proposal-record";
import type { Supersession } from "../model/fold/supersessions";
import type { WorkRecord } from "../model/fold/work-record";
import type { Passage } from "./meaning";
import type { MemoryFilter } from "../model/memories/filter";
import type { StoredMemory } from "../model/memories/memory";
import type { MemoryType } from "../model/memories/vocabulary";
import type { Facts } from "../analysis/words/document";

/**
 * The fold of the journals. A record is what one id's operations add up to; a memory is the one row that all
 * records with the same content share. Answers may be shared between callers, so none may be changed.
 */
export interface Store {
  /** Takes in whatever changed in the journals since the last call. */
  catchUp(): void;
  /** A counter that moves whenever the fold does. */
  readonly revision: number;
  /** Keeps an answer until the fold moves. The key must settle the answer's type. */
  remember<T>(key: string, work: () => T): T;
  /** The fold of the changes written up to a time. */
  asOf(time: Date): Store;
  latestClock(journals: JournalName[]): number;
  problems(): Problem[];

  /** Ids that start with the prefix, deleted ones included. */
  findIds(prefix: string): string[];
  forgottenIds(): Set<string>;
  record(id: string): MemoryRecord | undefined;
  /** Deleted records are included. */
  recordsWithContent(content: string): MemoryRecord[];
  deletedRecords(): MemoryRecord[];
  history(id: string): Entry[];
  /** The supersessions in force that name this id as the successor. */
  predecessors(id: string): Supersession[];
  /** Ids with concurrent edits, a void supersession or more than one successor. */
  contestedIds(): string[];

  /** The row that an id belongs to. */
  memory(id: string): StoredMemory | undefined;
  /** The rows with these ids. */
  memories(rowIds: string[]): StoredMemory[];
  /** Newest first. `next` continues the list when passed as `after`. */
  list(filter: MemoryFilter, limit?: number, after?: string): { memories: StoredMemory[]; next?: string };
  count(filter: MemoryFilter): number;
  /** For each current memory, newest first, a short text that differs whenever the memory has changed. */
  currentVersionMarks(): { id: string; mark: string }[];
  /** The records that came from rule files, deleted ones included, and those files. */
  importedRules(): { id: string; path: string }[];
  /** The source passages that memories were extracted from. */
  quotes(): Set<string>;
  /** Current memories that have one of the index keys. */
  indexed(keys: string[]): StoredMemory[];
  /** Where every memory is anchored, retired ones too, newest first. It is far quicker than listing them. */
  outlines(): MemoryOutline[];
  /** The files and folders that current memories' anchors name, or are rooted in. The same array until they change. */
  anchoredPlaces(): readonly string[];
  /** What current memories are anchored to, by path. The same array until the fold moves. */
  anchorTargets(): AnchorTarget[];
  /** The anchors whose folded path starts with the prefix, of current memories, and only of some types if any are given. */
  anchorsUnder(prefix: string, types?: MemoryType[]): { memoryId: string; path: string }[];

  /** The links between the memory with this content and others, from either side. `to` is the other's row. */
  linksOf(content: string): Link[];
  /** The memories that have been flagged as in conflict with another. */
  flaggedIds(): string[];
  /** Proposals are in it only if the filter includes them. */
  index(filter: MemoryFilter): SearchIndex;

  /** A proposal that waits also has a row, unless it would add content that a memory has. No id resolves to that row. */
  proposal(id: string): ProposalRecord | undefined;
  findProposalIds(prefix: string): string[];
  /** Oldest first. */
  waitingProposals(): ProposalRecord[];
  countWaiting(): number;
  /** Those with a key, unless they were withdrawn. */
  proposalsLike(key: string): ProposalRecord[];
  /** The waiting and the rejected ones. */
  mergeProposals(): ProposalRecord[];

  /** A project, a milestone or a task, also if it is deleted. */
  work(id: string): WorkRecord | undefined;
  allWork(): WorkRecord[];
  deletedWork(): WorkRecord[];

  /** By priority, then by name. */
  modules(): ModuleRecord[];
  deletedModules(): ModuleRecord[];
  /** A module's pinned members, in order. */
  pinned(moduleId: string): StoredMemory[];
}

export interface MemoryOutline extends Pick<StoredMemory, "id" | "type" | "priority" | "status"> {
  anchors: Pick<Anchor, "kind" | "path">[];
  /** For a decision: its record's date, or else when it was written. */
  decided: string | null;
}

export interface AnchorTarget extends Pick<Anchor, "kind" | "path"> {
  /** Differs once an anchor to it has been added or changed. */
  version: string;
}

/** Which memories have which terms. Retired memories are in it too. A document is a number that stands for a memory. */
export interface SearchIndex extends WordIndex {
  /** Every document, newest first. */
  passages(): (Passage & { document: number })[];
  factsOf(document: number): Facts;
  /** Those of the documents that pass a filter, in the same order. */
  passing(documents: number[], filter: MemoryFilter): number[];
  /** The current memories that a retired one leads to. */
  successorsOf(document: number): readonly number[];
  memoriesOf(documents: number[]): Map<number, StoredMemory>;
}

/** All that ranking by words needs. */
export interface WordIndex {
  /** No document's number is above `highest`. */
  statistics(): { count: number; averageLength: number; highest: number };
  lengthOf(document: number): number;
  /** In rising order. */
  documentsWith(term: string): readonly number[];
  /** In no order, and perhaps with terms that no document has any more. */
  termsStartingWith(prefix: string): readonly string[];
}

export interface Problem {
  kind: "damaged" | "newer" | "waiting" | "link" | "unredacted" | "tracked" | "workflow";
  /** Relative to the workspace, or absolute for a personal folder outside it. */
  path: string;
  message: string;
}
