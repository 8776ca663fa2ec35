import { contradiction, DEFAULT_THRESHOLD, repetition, type Statement } from "../../analysis/conflicts/judge";
import { rewording } from "../../analysis/conflicts/rewording";
import type { JournalName, Step } from "../../model/changes/change";
import type { MemoryFilter } from "../../model/memories/filter";
import type { StoredMemory } from "../../model/memories/memory";
import { NO_MEANING } from "../../ports/meaning";
import type { Ports, SearchPorts } from "../../ports/workspace";
import { bestMatches } from "../relevance/matches";
import { parseQuery } from "../search/query";
import { rank } from "../search/rank";
import { linkedTo, linkStep } from "./links";
import { neighboursOf, withNeighbours } from "./neighbours";
import { mayOverlap } from "../../analysis/conflicts/scope";
import { distinct } from "../../base/lists";

const CANDIDATES = 16;
const MAX_LISTED = 5;
const MAX_NEIGHBOURS = 3;

export interface Related {
  id: string;
  score: number;
  reason: string;
  content: string;
}

export interface Relations {
  /** Current memories that it may contradict. */
  conflicts: Related[];
  /** Current memories that it may repeat. */
  similar: Related[];
  /** For an agent: the other memories that are most like it. Only a reader can tell an opposite in other words. */
  neighbours?: Pick<Related, "id" | "content">[];
  /** The anchors that were given were not added, because the text is project-wide already. */
  staysProjectWide?: boolean;
  /** The other memory that has the new text. The two become one. */
  mergedWith?: Pick<StoredMemory, "id" | "type">;
}

export interface ConflictOptions {
  conflictThreshold?: number;
  /** The person has seen the conflicts, and wants both memories. */
  keepBoth?: boolean;
  /** An agent is also told of the proposals that it may repeat. */
  agent?: string;
}

/** A memory that is being written. */
interface Written extends Statement {
  id: string;
  journal: JournalName;
}

/**
 * Compares a memory with those most like it, in words or in meaning. The steps record each conflict, so that it stays
 * marked until a person settles it. A model only finds candidates and never decides, so a teammate without one sees the
 * same conflicts. `leaving` is the content of a memory that the same write retires or rewords.
 */
export function detect(
  workspace: SearchPorts & Ports<"files" | "links" | "memories">,
  written: Written,
  options: ConflictOptions,
  leaving?: string,
): Relations & { steps: Step[] } {
  const { files } = workspace;
  const { conflictThreshold = DEFAULT_THRESHOLD, keepBoth } = options;
  const links = linkedTo(workspace, workspace.memories.get(written.id)?.content ?? written.content, written.content);
  const filter = { includeProposals: options.agent !== undefined, reader: options.agent };
  const byWords = mostAlike(workspace, written.content, filter, CANDIDATES);
  const neighbours = neighboursOf(workspace, written.content, filter, byWords);
  const candidates = withNeighbours(byWords, neighbours).filter(
    ({ id, content }) => content !== written.content && content !== leaving && links.get(id) !== "compatible",
  );

  const conflicts: Related[] = [];
  const similar: Related[] = [];
  for (const other of candidates) {
    const { id, content } = other;
    const against = contradiction(other, written, files.ignoreCase);
    if (against && against.score > 0 && against.score >= conflictThreshold) {
      if (!other.proposal) conflicts.push({ id, ...against, content });
    } else {
      const { closeness = 0 } = neighbours.find(({ memory }) => memory.id === id) ?? {};
      const again =
        repetition(other, written, files.ignoreCase) ?? rewording(other, written, closeness, files.ignoreCase);
      if (again) similar.push({ id, ...again, content });
    }
  }
  const best = (related: Related[]) => related.sort((a, b) => b.score - a.score).slice(0, MAX_LISTED);
  const flagged = best(conflicts);
  const steps = candidates
    .filter(({ id }) => flagged.some((conflict) => conflict.id === id) && (keepBoth || !links.has(id)))
    .map((other) => linkStep(written, other, keepBoth ? "compatible" : "conflicts"));
  const relations = { conflicts: flagged, similar: best(similar), steps };
  if (options.agent === undefined) return relations;
  const listed = new Set([...flagged, ...relations.similar].map(({ id }) => id));
  const nearest = distinct([...neighbours.slice(0, 1).map(({ memory }) => memory), ...candidates], ({ id }) => id)
    .filter((other) => candidates.some(({ id }) => id === other.id) && !listed.has(other.id) && !other.proposal)
    .filter(({ anchors }) => mayOverlap(anchors, written.anchors, files.ignoreCase));
  return { ...relations, neighbours: nearest.slice(0, MAX_NEIGHBOURS).map(({ id, content }) => ({ id, content })) };
}

/** For a write of many memories, which must not wait for each to be embedded. */
export function byWords<Given extends Ports<"meaning">>(workspace: Given): Given {
  return { ...workspace, meaning: NO_MEANING };
}

/** The current memories that share the most words with a text, if they reach a `share` of the best one's score. */
export function mostAlike(
  workspace: Ports<"activity" | "now" | "search">,
  content: string,
  filter: MemoryFilter,
  most: number,
  share = 0,
): StoredMemory[] {
  const index = workspace.search.index(filter);
  const hits = rank(index, parseQuery(index, content, false));
  const least = share * hits.bestScore;
  const upper = least > 0 ? hits.filter(({ score }) => score >= least) : hits;
  return bestMatches(workspace, upper, filter, most).map(({ memory }) => memory);
}
