import { compareSupersessions } from "../fold/supersessions";
import { isExpired } from "../lifecycle/expiry";
import { currentVersions, twinsOf } from "../memories/lookup";
import type { StoredMemory } from "../memories/memory";
import type { Store } from "../store";
import { gistOf } from "../text/heading";
import { oneLine } from "../text/plain";
import type { Workspace } from "../workspace";

const MOST_DECISIONS = 25;
const MOST_REPLACED = 5;
const LONGEST_TEXT = 240;

export interface Decision {
  id: string;
  text: string;
  /** When it was written, or took another's place if that was later. */
  time: string;
  author?: string;
  state: "current" | "candidate" | "deprecated" | "expired";
  /** What it superseded, and what those had, nearest first. */
  replaced: { id: string; text: string; time: string; author: string; reason?: string }[];
  /** It goes back further, as its Why page shows. */
  hasEarlier: boolean;
}

/** The latest of some decisions, which are given newest first. One that was superseded is under its successor. */
export function timelineOf(workspace: Workspace, ids: string[]): { decisions: Decision[]; hasOlder: boolean } {
  const { store } = workspace;
  const latest = new Map<string, StoredMemory>();
  for (const id of ids) {
    if (latest.size > MOST_DECISIONS) break;
    for (const memory of lastVersions(store, id)) latest.set(memory.id, memory);
  }
  const decisions = [...latest.values()].slice(0, MOST_DECISIONS).map((memory) => describe(workspace, memory));
  return {
    decisions: decisions.sort((a, b) => Date.parse(b.time) - Date.parse(a.time)),
    hasOlder: latest.size > MOST_DECISIONS,
  };
}

export function summaryOf({ title, content }: StoredMemory): string {
  return oneLine(title ?? gistOf(content), LONGEST_TEXT);
}

/** A line of supersessions can also end in a deprecated memory, or in one that was deleted. */
function lastVersions(store: Store, id: string): StoredMemory[] {
  const current = currentVersions(store, id);
  if (current.length > 0) return current;
  const line = new Map<string, StoredMemory>();
  for (let next = store.memory(id); next && !line.has(next.id); next = store.memory(next.supersededBy ?? ""))
    line.set(next.id, next);
  return [...line.values()].slice(-1);
}

function describe(workspace: Workspace, memory: StoredMemory): Decision {
  const { store } = workspace;
  const replaced: Decision["replaced"] = [];
  const reached = new Map([[memory.id, memory]]);
  for (const { content } of reached.values()) {
    if (replaced.length > MOST_REPLACED) break;
    const links = twinsOf(store, content).flatMap(({ id }) => store.predecessors(id));
    for (const { old, time, change, reason } of links.sort(compareSupersessions).reverse()) {
      const earlier = store.memory(old);
      if (earlier?.status !== "deprecated" || reached.has(earlier.id)) continue;
      reached.set(earlier.id, earlier);
      const why = reason && oneLine(reason, LONGEST_TEXT);
      replaced.push({ id: earlier.id, text: summaryOf(earlier), time, author: change.author.name, reason: why });
    }
  }
  const { id, status, createdAt, provenance } = memory;
  const tookOver = replaced[0]?.time ?? createdAt;
  return {
    id,
    text: summaryOf(memory),
    time: tookOver > createdAt ? tookOver : createdAt,
    author: provenance.author,
    state:
      status === "deprecated" || status === "candidate" ? status : isExpired(workspace, memory) ? "expired" : "current",
    replaced: replaced.slice(0, MOST_REPLACED),
    hasEarlier: replaced.length > MOST_REPLACED,
  };
}
