import type { CommandPattern } from "../../analysis/commands/match";
import type { Anchor } from "../../model/anchors/anchor";
import type { Guard, Moment } from "../../model/memories/guard-kinds";
import type { WorkspaceFiles } from "../../ports/files";
import type { Scope } from "../../read/anchors/coverage";
import type { Place } from "../../read/relevance/evidence";
import type { Placed } from "../../read/relevance/order";
import type { GuardState } from "../guards/changes";
import type { MemoryItem, MovedSection, Rankable } from "./choose";
import type { Worded } from "./prompt";

/** The parts of the hook index, by the first word of their names. Each is read only when a hook needs it. */
export interface Sections {
  /** For a folder, in folded case: the memories whose anchors or modules start there. */
  folder: IndexEntry[];
  /** For a first letter: the rare terms, each with the numbers of the memories that have it. */
  terms: [term: string, numbers: number[]][];
  /** For a page of those numbers. */
  texts: Worded[];
  guards: { guarded: IndexedGuards[]; links: [file: string, links: string[]][]; hasUnread: boolean };
  /** The scopes hold for as long as `files` are unchanged. Without `files`, only the store can tell them. */
  commands: { guards: CommandGuard[]; files?: string[] };
  moved: MovedSection<IndexedItem>[];
  states: GuardState[];
}

export interface HookIndex extends Pick<WorkspaceFiles, "ignoreCase" | "inspect" | "read" | "relative"> {
  section<Kind extends keyof Sections>(kind: Kind, key?: string | number): Sections[Kind] | undefined;
  /** Whether a file is where and as it was when the index was built, or a folder where it was. */
  isUnchanged(path: string): boolean;
}

export const TEXTS_IN_A_PAGE = 50;

/** One way in which a memory applies. Without `nearness`, the anchor that matches decides it. */
export interface IndexEntry extends Omit<Placed<IndexedMemory>, "nearness"> {
  /** None stands for all files. */
  anchors: Anchor[];
  nearness?: number;
}

/** Its `content` is only the rare names in it, which is all that ranking reads. */
export interface IndexedMemory extends Rankable {
  weights: Record<string, number>;
  places: Place[];
  wording: string;
  /** The paths of its narrow anchors. */
  narrow: string[];
  items: IndexedItem[];
}

export interface IndexedItem extends MemoryItem {
  /** The files and folders on which its marks depend. Absent if only the store can tell those, or what goes with it. */
  files?: string[];
}

export interface IndexedGuards {
  guards: Guard[];
  /** It covers what any of these matches, for as long as `files` are unchanged. Absent, it may cover anything. */
  scopes?: Anchor[][];
  files: string[];
}

/** A guard on an agent's commands. */
export interface CommandGuard {
  memoryId: string;
  /** Those by which a waiver may name it. */
  ids: string[];
  /** The memory's text, on one line. */
  rule: string;
  text: string;
  pattern: CommandPattern;
  /** Absent for a forbidden command. */
  before?: Moment;
  scopes: Scope[];
  ruleFile?: string;
  /** Stands for the command and its files. */
  key: string;
}

/** When a required command last succeeded: the commit, and a hash of what differed from it. */
export interface Run {
  commit: string;
  state: string;
  time: number;
}

/** By the key of each guard. */
export type Runs = Partial<Record<string, Run>>;
