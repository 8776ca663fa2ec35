import type { Facts } from "../../analysis/words/document";
import type { MemoryFilter } from "../../model/memories/filter";
import type { StoredMemory } from "../../model/memories/memory";
import { dayOf, weightAfter } from "../../model/memories/status";
import { shortId } from "../../model/memories/vocabulary";
import type { SearchIndex } from "../../ports/search";
import type { Ports } from "../../ports/workspace";
import { isExpired } from "../memories/expiry";
import { describeHit } from "../search/hybrid";
import type { Hit, Scores } from "../search/rank";

// From hits to memories: priority and confidence lift a score, filters apply, and a successor stands for what it retired.

const LIFT = { normal: 1, important: 1.1, critical: 1.25 };
/** The share of a score that rests on confidence, and so decays. */
const TRUST = 0.1;
/** What a match on a superseded memory is worth to its successor. */
const INHERITED = 0.7;
const UPPER_SHARE = 0.4;

export interface Match extends Pick<Hit, "score" | "matched" | "margin"> {
  memory: StoredMemory;
  /** The superseded memory that matched in its place. */
  through?: string;
}

/** A hit, and the most that it can score as a match. */
interface Prospect {
  hit: Hit;
  ceiling: number;
  tiebreak: number;
}

/** A match whose memory has not been read. `document` is the hit's own, or its successor's. */
export interface Placing {
  hit: Hit;
  document: number;
  score: number;
}

/** The best hits that pass a filter, best first. */
export function bestMatches(
  workspace: Ports<"activity" | "now" | "search">,
  hits: Hit[],
  filter: MemoryFilter,
  limit: number,
): Match[] {
  return readMatches(workspace.search.index(filter), bestPlacings(workspace, hits, filter, limit));
}

/** It goes on down the ranking only while a hit could get among the best. */
export function bestPlacings(
  workspace: Ports<"activity" | "now" | "search">,
  hits: Hit[],
  filter: MemoryFilter,
  limit: number,
): Placing[] {
  const index = workspace.search.index(filter);
  const today = dayOf(workspace.now().getTime());
  const liftOf = (facts: Facts) =>
    LIFT[facts.priority] * (1 - TRUST + TRUST * weightAfter(facts, today - facts.dayVerified));
  const standsAside = ({ isRetired }: Facts) => isRetired && !showsRetired(filter);
  const mostLiftOf = (facts: Facts) => (standsAside(facts) ? INHERITED * LIFT.critical : liftOf(facts));

  const found = new Map<number, Placing>();
  let best: Placing[] = [];
  for (let done = 0, reach = limit + 4; done < hits.length; done = reach, reach *= 4) {
    const prospects = bestProspects(index, hits, reach + 1, mostLiftOf);
    const offers = prospects.slice(done, reach).flatMap(({ hit, ceiling }) =>
      standsAside(index.factsOf(hit.document))
        ? index.successorsOf(hit.document).map((document) => {
            return { hit, document, score: hit.score * INHERITED * liftOf(index.factsOf(document)) };
          })
        : [{ hit, document: hit.document, score: ceiling }],
    );
    const documents = offers.map(({ document }) => document);
    const admitted = new Set(admit(workspace, index, documents, filter));
    for (const offer of offers)
      if (admitted.has(offer.document) && offer.score > (found.get(offer.document)?.score ?? 0))
        found.set(offer.document, offer);
    best = [...found.values()].sort((a, b) => b.score - a.score).slice(0, limit);
    if ((prospects[reach]?.ceiling ?? 0) <= (best[limit - 1]?.score ?? 0)) break;
  }
  return best;
}

/** What `bestPlacings` gives for the hits that reach a `share` of the best score, mostly from the upper ones alone. */
export function topPlacings(
  workspace: Ports<"activity" | "now" | "search">,
  scores: Scores,
  filter: MemoryFilter,
  limit: number,
  share: number,
) {
  const cut = Math.max(share, UPPER_SHARE) * scores.best;
  const upper = bestPlacings(workspace, scores.hitsFrom(cut), filter, limit);
  const isSure = share >= UPPER_SHARE || (upper[limit - 1]?.score ?? 0) > cut * LIFT.critical;
  return isSure ? upper : bestPlacings(workspace, scores.hitsFrom(share * scores.best), filter, limit);
}

export function readMatches(index: SearchIndex, placings: Placing[]): Match[] {
  const memories = index.memoriesOf(placings.flatMap(({ document, hit }) => [document, hit.document]));
  return placings.flatMap(({ hit, document, score }) => {
    const memory = memories.get(document);
    const through = document === hit.document ? undefined : memories.get(hit.document)?.id;
    return memory ? [{ memory, score, matched: hit.matched, margin: hit.margin, through }] : [];
  });
}

/** How many `bestMatches` would give with no limit. */
export function countMatches(
  workspace: Ports<"activity" | "now" | "search">,
  hits: Hit[],
  filter: MemoryFilter,
): number {
  const index = workspace.search.index(filter);
  const documents = hits.map(({ document }) => document);
  const retired = showsRetired(filter) ? [] : documents.filter((document) => index.factsOf(document).isRetired);
  const successors = new Set(retired.flatMap((document) => index.successorsOf(document)));
  if (successors.size > 0) for (const document of documents) successors.delete(document);
  return admit(workspace, index, documents.concat([...successors]), filter).length;
}

export function reasonOf(match: Match): string {
  return match.through ? `supersedes ${shortId(match.through)}, which ${describeHit(match)}` : describeHit(match);
}

function showsRetired({ includeSuperseded, status }: MemoryFilter): boolean {
  return includeSuperseded === true || status === "deprecated";
}

/** Those that pass the filter, and have not expired unless it shows the retired. */
function admit(
  workspace: Ports<"activity" | "now">,
  index: SearchIndex,
  documents: number[],
  filter: MemoryFilter,
): number[] {
  const passing = index.passing(documents, filter);
  const limited = showsRetired(filter) ? [] : passing.filter((document) => index.factsOf(document).hasTimeLimit);
  if (limited.length === 0) return passing;
  const memories = index.memoriesOf(limited);
  return passing.filter((document) => {
    const memory = memories.get(document);
    return !memory || !isExpired(workspace, memory);
  });
}

/** The first few of the ranking, without sorting the rest. */
function bestProspects(index: SearchIndex, hits: Hit[], most: number, liftOf: (facts: Facts) => number): Prospect[] {
  const compare = (a: Prospect, b: Prospect) => b.ceiling - a.ceiling || a.tiebreak - b.tiebreak;
  let kept: Prospect[] = [];
  let floor = 0;
  for (const hit of hits) {
    if (hit.score * LIFT.critical < floor) continue;
    const facts = index.factsOf(hit.document);
    const ceiling = hit.score * liftOf(facts);
    if (ceiling < floor || kept.push({ hit, ceiling, tiebreak: facts.tiebreak }) < 2 * most) continue;
    kept = kept.sort(compare).slice(0, most);
    floor = kept.at(-1)?.ceiling ?? 0;
  }
  return kept.sort(compare).slice(0, most);
}
