import { sum } from "../../base/lists";
import type { Anchor } from "../../model/anchors/anchor";
import { matchingAnchors } from "../../model/anchors/match";
import type { Item } from "../../model/hook-events";
import type { WorkspaceFiles } from "../../ports/files";
import { Cut } from "../../read/relevance/cut";
import { hasEvidence, type Ties, withoutRepeats } from "../../read/relevance/evidence";
import { FileSignals, type Naming } from "../../read/relevance/file-signals";
import { inOrder, nearnessOf, type Ordered, type Placed } from "../../read/relevance/order";

/** In tokens. A client cuts or hides what is over about 9,000 characters. */
export const BUDGETS = { start: 500, prompt: 300, file: 500, files: 1500, section: 800, sections: 1500 };
/** Loading the tokenizer would take a quarter of a hook's time, and a budget here is not exact. */
const BYTES_IN_A_TOKEN = 3.4;

/** In characters. A moved section of this length fits the budget for sections, with its heading and its indentation. */
export const LONGEST_WHOLE_SECTION = 4500;

export interface BriefInput {
  /** The agent's name. */
  reader: string;
  /** The keys of what it has been told. */
  told: string[];
  /** It has not had the critical project-wide memories. */
  isStarting?: boolean;
  prompt?: string;
  /** The files that it meets for the first time, and those that it met before the store last changed. */
  files?: string[];
  filesAgain?: string[];
}

export type Rankable = Ordered & Naming & { id: string };
export type MemoryItem = Item & { id: string };

/** A section that `slim` moved out of the file that the agent starts with. */
export interface MovedSection<I> {
  scope: Anchor[];
  /** Its memories'. */
  ids: string[];
  /** Its text, and then an item for each memory. Absent if it is long, or has a rule that must not be told. */
  whole?: I[];
  /** Says where it is. */
  pointer: I;
}

/** Where a brief's memories come from: the store, or the hook index. */
export interface BriefSource<M extends Rankable, I extends MemoryItem> {
  files: Pick<WorkspaceFiles, "ignoreCase" | "read" | "relative">;
  movedSections(): MovedSection<I>[];
  ties: Ties<M>;
  /** What applies to a file or, without one, at least the critical memories that apply everywhere. In no order. */
  applyingTo(file?: string): Placed<M>[];
  /** A memory with its rule or its exceptions, as far as they are for this agent. There may be none if it has over `room` bytes. */
  itemsOf(memory: M, ranked: M[], room: number): I[];
}

/** What to tell an agent. Each of `first` is some memories and the tokens that they may take. */
export function chooseItems<M extends Rankable, I extends MemoryItem>(
  source: BriefSource<M, I>,
  input: BriefInput,
  first: [M[], number][] = [],
): I[] {
  const told = new Set(input.told);
  const chosen = new Map<string, I>();
  const isNew = ({ id, key }: I) => !told.has(key) && !chosen.has(id);
  const sizeOf = (items: I[]) => sum(items.map(({ text }) => Buffer.byteLength(text)));

  /** Returns the tokens left. With `countsTold`, what it knows takes up room, so that asking again gives nothing more. */
  const take = (offered: M[], budget: number, countsTold = false, ranked = offered) => {
    const cut = new Cut<I>(budget * BYTES_IN_A_TOKEN, sizeOf);
    for (const memory of offered) {
      const mustFit = memory.priority === "critical" && cut.chosen.length === 0 && budget >= BUDGETS.file;
      const items = source
        .itemsOf(memory, ranked, mustFit ? Infinity : cut.room)
        .filter((item) => countsTold || isNew(item));
      if (!items.some(({ id }) => id === memory.id)) continue;
      if (mustFit) cut.room = Math.max(cut.room, sizeOf(items));
      cut.take(items);
    }
    for (const item of cut.chosen.filter(isNew)) chosen.set(item.id, item);
    return cut.room / BYTES_IN_A_TOKEN;
  };

  if (input.isStarting) take(bestFor(source).filter(isCritical), BUDGETS.start);
  for (const [memories, budget] of first) take(memories, budget);
  const [met, again] = [inWorkspace(source.files, input.files), inWorkspace(source.files, input.filesAgain)];

  // The agent once started with these, so they need no other evidence.
  let room = BUDGETS.sections;
  const inPart = sectionsFor(source, [...met, ...again]).filter(({ section: { whole, pointer } }) => {
    if (whole?.[0] && !isNew(whole[0])) return false;
    const fits = whole !== undefined && sizeOf(whole) / BYTES_IN_A_TOKEN <= room;
    const items = (fits ? whole : [pointer]).filter(isNew);
    for (const item of items) chosen.set(item.id, item);
    room -= sizeOf(items) / BYTES_IN_A_TOKEN;
    return !fits && items.length > 0;
  });
  for (const [place, { section, file }] of inPart.entries()) {
    const ranked = rankFor(source, file).map(({ memory }) => memory);
    const budget = Math.min(BUDGETS.section, room / (inPart.length - place));
    room -=
      budget -
      take(
        ranked.filter(({ id }) => section.ids.includes(id)),
        budget,
        false,
        ranked,
      );
  }

  const [files = [], filesAgain = []] = [met, again].map((paths) => paths.map((file) => bestFor(source, file)));
  const forFiles = Math.max(BUDGETS.file, BUDGETS.files - (BUDGETS.sections - room));
  const share = Math.min(BUDGETS.file, forFiles / (files.length + filesAgain.length));
  for (const ranked of filesAgain) take(ranked, share, true);
  const all = files.flat();
  const left = take(all.filter(isCritical), share * files.length, false, all);
  for (const ranked of files) take(ranked, left / files.length);
  return [...chosen.values()];
}

export function inWorkspace(files: Pick<WorkspaceFiles, "relative">, paths: string[] = []): string[] {
  return paths.flatMap((path) => files.relative(path) || []).filter((path) => !path.split("/").includes(".holdfast"));
}

/** The moved sections that apply to some files, each with one such file. The narrowest come first. */
function sectionsFor<I extends MemoryItem>(
  source: Pick<BriefSource<Rankable, I>, "files" | "movedSections">,
  files: string[],
) {
  const found = (files.length > 0 ? source.movedSections() : []).flatMap((section) => {
    const ways = files.flatMap((file) =>
      matchingAnchors(section.scope, file, source.files.ignoreCase).map((anchor) => ({
        ...{ section, file },
        // The first place of a scope is its subject, and the others are only named in it.
        nearness: nearnessOf(anchor) + (anchor === section.scope[0] ? 0 : 10),
      })),
    );
    return ways.sort((a, b) => a.nearness - b.nearness).slice(0, 1);
  });
  return found.sort((a, b) => a.nearness - b.nearness);
}

/** A memory comes only if it is critical, or with evidence. */
function bestFor<M extends Rankable>(source: BriefSource<M, MemoryItem>, file?: string): M[] {
  const { ties } = source;
  const wanted = rankFor(source, file).filter((entry) => isCritical(entry.memory) || hasEvidence(entry, ties));
  return withoutRepeats(wanted, ties).map(({ memory }) => memory);
}

function rankFor<M extends Rankable>(source: BriefSource<M, MemoryItem>, file?: string) {
  const applying = source.applyingTo(file);
  const signals = new FileSignals(source.files, source.ties, file === undefined ? [] : [file], applying);
  return inOrder(applying.map((entry) => signals.addTo(entry)));
}

function isCritical({ priority }: Ordered): boolean {
  return priority === "critical";
}
