import type { JournalName } from "../model/changes/change";
import type { ModuleRecord } from "../model/fold/module-record";
import type { ProposalRecord } from "../model/fold/proposal-record";
import type { WorkRecord } from "../model/fold/work-record";
import type { StoredMemory } from "../model/memories/memory";
import type { AnchorIndex } from "./anchors";
import type { Links, MemoryRows, Records } from "./memories";
import type { Search } from "./search";
import type { Sources } from "./sources";

/** The ports onto the fold of the journals. Their answers are shared between callers, so none may be changed. */
export interface Store {
  fold: Fold;
  memories: MemoryRows;
  records: Records;
  anchors: AnchorIndex;
  links: Links;
  search: Search;
  proposals: Proposals;
  work: WorkItems;
  modules: Modules;
  sources: Sources;
}

/** The state of the store as a whole. */
export interface Fold {
  /** Takes in whatever changed in the journals since the last call, or with "own" only what this process wrote. */
  catchUp(which?: "own"): void;
  /** A new object whenever anything in the store changes, for caches to be keyed by. */
  readonly revision: object;
  /** The fold of the changes written up to a time. */
  asOf(time: Date): Store;
  /** Runs some work on a copy of the store in which some shared change files are other ones, or absent. */
  withJournal<T>(differences: JournalDifference[], work: (store: Store) => T): T;
  latestClock(journals: JournalName[]): number;
  problems(): Problem[];
}

export interface JournalDifference {
  /** Its path in the journal. */
  name: string;
  text?: string;
}

export interface Proposals {
  /** A proposal that waits also has a row, unless it would add content that a memory has. No id resolves to that row. */
  get(id: string): ProposalRecord | undefined;
  findIds(prefix: string): string[];
  /** Oldest first. */
  waiting(): ProposalRecord[];
  countWaiting(): number;
  /** Withdrawn ones are left out. */
  withKey(key: string): ProposalRecord[];
  /** The waiting and the rejected proposals to merge memories. */
  merges(): ProposalRecord[];
  /** The proposals to change a memory, but for the withdrawn ones. */
  updates(): ProposalRecord[];
}

/** Projects, milestones and tasks. */
export interface WorkItems {
  /** A deleted one is found too. */
  get(id: string): WorkRecord | undefined;
  all(): WorkRecord[];
  deleted(): WorkRecord[];
}

export interface Modules {
  /** By priority, then by name. */
  all(): ModuleRecord[];
  deleted(): ModuleRecord[];
  /** A module's pinned members, in order. */
  pinned(moduleId: string): StoredMemory[];
}

export interface Problem {
  kind: "damaged" | "newer" | "waiting" | "link" | "unredacted" | "tracked" | "workflow" | "sparse" | "scope" | "git";
  /** Relative to the workspace, or absolute for a personal folder outside it. */
  path: string;
  message: string;
}
