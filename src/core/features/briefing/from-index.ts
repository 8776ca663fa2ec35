import { cached } from "../../base/cache";
import { groupBy } from "../../base/lists";
import { matchingAnchors } from "../../model/anchors/match";
import { foldCase, foldersOf } from "../../model/anchors/path";
import type { Item } from "../../model/hook-events";
import type { Ties } from "../../read/relevance/evidence";
import { pointsTo } from "../../read/relevance/file-signals";
import { NEARNESS, nearnessOf, type Placed } from "../../read/relevance/order";
import { type BriefInput, chooseItems, inWorkspace } from "./choose";
import { type HookIndex, type IndexedMemory, TEXTS_IN_A_PAGE } from "./index-format";
import { PromptTest } from "./prompt";

// What a hook can answer without the store. Wherever the index cannot be sure, the store is asked.

const TIES: Ties<IndexedMemory> = {
  isNarrow: ({ narrow }) => narrow.length > 0,
  placesOf: ({ places }) => places,
  weightOfUse: (name, { weights }) => weights[name] ?? 0,
  wordingOf: ({ wording }) => wording,
};

/** What `briefAgent` would tell an agent that has been told of every change to the store. Undefined if only it can say. */
export function briefFromIndex(index: HookIndex, input: BriefInput): Item[] | undefined {
  const files = inWorkspace(index, [...(input.files ?? []), ...(input.filesAgain ?? [])]);
  if (!files.every((file) => index.isUnchanged(file)) || (input.prompt && mayBearOn(index, input.prompt)))
    return undefined;
  const items = chooseItems(
    {
      files: index,
      ties: TIES,
      movedSections: () => index.section("moved") ?? [],
      applyingTo: (file) => applyingTo(index, file),
      itemsOf: (memory) => memory.items,
    },
    input,
  );
  return items.every((item) => item.files?.every((path) => index.isUnchanged(path))) ? items : undefined;
}

/** Each memory keeps only those of its narrow anchors that match the file. */
function applyingTo(index: HookIndex, file?: string): Placed<IndexedMemory>[] {
  const entries = ["", ...foldersOf(foldCase(file ?? ""))].flatMap((folder) => index.section("folder", folder) ?? []);
  const placed = entries.flatMap(({ anchors, nearness, ...entry }) => {
    const matched = file === undefined ? [] : matchingAnchors(anchors, file, index.ignoreCase);
    if (anchors.length > 0 && matched.length === 0) return [];
    const isNamed = file !== undefined && entry.memory.mentions?.some((mention) => pointsTo(mention, file));
    return {
      ...entry,
      memory: {
        ...entry.memory,
        narrow: entry.memory.narrow.filter((path) => matched.some((each) => each.path === path)),
      },
      nearness: Math.min(
        nearness ?? Infinity,
        ...(nearness ? [] : matched.map(nearnessOf)),
        isNamed ? NEARNESS.mention : Infinity,
      ),
    };
  });
  return Array.from(groupBy(placed, ({ memory }) => memory.id).values()).flatMap((ways) => {
    const inModules = ways.toSorted((a, b) => (a.module ?? Infinity) - (b.module ?? Infinity));
    const way = inModules.find(({ pin }) => pin !== undefined) ?? inModules[0];
    return way ? { ...way, nearness: Math.min(...ways.map(({ nearness }) => nearness)) } : [];
  });
}

function mayBearOn(index: HookIndex, prompt: string): boolean {
  const byLetter = new Map<string, Map<string, number[]>>();
  const having = (term: string) =>
    cached(byLetter, term.charAt(0), () => new Map(index.section("terms", term.charAt(0)))).get(term);
  const test = new PromptTest(prompt, (term) => having(term) !== undefined);
  const shared = groupBy(
    [...test.terms].flatMap((term) => having(term) ?? []),
    (number) => number,
  );
  const candidates = new Set([
    ...test.names.flatMap(({ term }) => having(term) ?? []),
    ...[...shared].flatMap(([number, terms]) => (terms.length > 1 ? number : [])),
  ]);
  return [...candidates].some((number) => {
    const memory = index.section("texts", Math.floor(number / TEXTS_IN_A_PAGE))?.[number % TEXTS_IN_A_PAGE];
    return !memory || test.passes(memory);
  });
}
