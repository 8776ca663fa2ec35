import * as z from "zod";
import { compareText } from "../fold/order";
import { isExpired } from "../lifecycle/expiry";
import { weightOf } from "../lifecycle/standing";
import { filterSchema, type MemoryFilter } from "../memories/filter";
import { currentVersions } from "../memories/lookup";
import type { Memory, StoredMemory } from "../memories/memory";
import { presentFollowed } from "../memories/present";
import { shortId } from "../memories/vocabulary";
import type { Store } from "../store";
import { validate } from "../validate";
import type { Workspace } from "../workspace";
import { describeHit, findHits, foundBy } from "./hybrid";
import type { Hit } from "./rank";

const LIFT = { normal: 1, important: 1.1, critical: 1.25 };
/** The share of a score that rests on confidence, and so decays. */
const TRUST = 0.1;
/** What a match on a superseded memory is worth to its successor. */
const INHERITED = 0.7;

const inputSchema = filterSchema.extend({
  query: z.string(),
  limit: z.int("must be a whole number").min(1, "must be at least 1").default(10),
});

export interface Result extends Memory {
  score: number;
  foundBy: ("words" | "meaning")[];
  reasons: string[];
}

export interface Match extends Omit<Hit, "document"> {
  memory: StoredMemory;
  /** The superseded memory that matched in its place. */
  through?: string;
}

export function searchMemories(
  workspace: Workspace,
  input: z.input<typeof inputSchema>,
): { memories: Result[]; total: number } {
  const { query, limit, ...filter } = validate(inputSchema, input);
  const { hits } = findHits(workspace.meaning, "memories", workspace.store.index(filter), query);
  const memories = bestMatches(workspace, hits, filter, limit).map((match) => ({
    ...presentFollowed(workspace, match.memory),
    score: Number(match.score.toPrecision(4)),
    foundBy: foundBy(match),
    reasons: [reasonOf(match)],
  }));
  return { memories, total: memories.length < limit ? memories.length : countMatches(workspace, hits, filter) };
}

/** How many `bestMatches` would give with no limit. It reads only the few memories that SQL cannot judge. */
function countMatches(workspace: Workspace, hits: Hit[], filter: MemoryFilter): number {
  const { store } = workspace;
  const documents = hits.map(({ document }) => document);
  const ids = new Set(store.index(filter).idsOf(documents, filter));
  if (showsRetired(filter)) return ids.size;
  for (const id of store.index(filter).idsOf(documents, { ...filter, hasTimeLimit: true })) {
    const memory = store.memory(id);
    if (memory && isExpired(workspace, memory)) ids.delete(id);
  }
  for (const old of store.index(filter).idsOf(documents, { status: "deprecated" }))
    for (const successor of successorsPassing(store, old, filter))
      if (!isExpired(workspace, successor)) ids.add(successor.id);
  return ids.size;
}

function showsRetired({ includeSuperseded, status }: MemoryFilter): boolean {
  return includeSuperseded === true || status === "deprecated";
}

function successorsPassing(store: Store, id: string, filter: MemoryFilter): StoredMemory[] {
  return currentVersions(store, id).filter((successor) => store.count({ ...filter, id: successor.id }) > 0);
}

/** The best hits that pass a filter. It reads on down the ranking only while a hit could still be lifted into them. */
export function bestMatches(workspace: Workspace, hits: Hit[], filter: MemoryFilter, limit: number): Match[] {
  const { store } = workspace;
  const now = workspace.now();
  const found = new Map<string, Match>();
  const offer = (memory: StoredMemory, { score, matched, margin }: Hit, through?: string) => {
    const trust = 1 - TRUST + TRUST * weightOf(memory, now);
    const lifted = score * LIFT[memory.priority] * trust * (through ? INHERITED : 1);
    if (lifted <= (found.get(memory.id)?.score ?? 0) || (!showsRetired(filter) && isExpired(workspace, memory))) return;
    found.set(memory.id, { memory, score: lifted, matched, margin, through });
  };

  let best: Match[] = [];
  for (let start = 0, size = Math.max(24, limit); start < hits.length; start += size, size *= 2) {
    if ((hits[start]?.score ?? 0) * LIFT.critical < (best[limit - 1]?.score ?? 0)) break;
    const chunk = new Map(hits.slice(start, start + size).map((hit) => [hit.document, hit]));
    const hitsPassing = (passing: MemoryFilter) =>
      store
        .index(filter)
        .memoriesOf([...chunk.keys()], passing)
        .flatMap(({ document, memory }) => {
          const hit = chunk.get(document);
          return hit ? [{ hit, memory }] : [];
        });
    for (const { memory, hit } of hitsPassing(filter)) offer(memory, hit);
    for (const { memory: old, hit } of showsRetired(filter) ? [] : hitsPassing({ status: "deprecated" })) {
      for (const successor of successorsPassing(store, old.id, filter)) offer(successor, hit, old.id);
    }
    best = [...found.values()]
      .sort((a, b) => b.score - a.score || compareText(a.memory.content, b.memory.content))
      .slice(0, limit);
  }
  return best;
}

export function reasonOf(match: Match): string {
  return match.through ? `supersedes ${shortId(match.through)}, which ${describeHit(match)}` : describeHit(match);
}
