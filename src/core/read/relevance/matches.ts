import type { Facts } from "../../analysis/words/document";
import type { MemoryFilter } from "../../model/memories/filter";
import type { StoredMemory } from "../../model/memories/memory";
import { dayOf, weightAfter } from "../../model/memories/status";
import { shortId } from "../../model/memories/vocabulary";
import type { SearchIndex } from "../../ports/search";
import type { Ports } from "../../ports/workspace";
import { isExpired } from "../memories/expiry";
import { describeHit } from "../search/hybrid";
import type { Hit, Hits } from "../search/hits";

// Turns hits into memories: priority and confidence boost the score, filters apply, and a match on a superseded memory
// counts for its successor.

const PRIORITY_BOOST = { normal: 1, important: 1.1, critical: 1.25 };
/** The share of a score that rests on confidence, and so decays. */
const CONFIDENCE_SHARE = 0.1;
/** What a match on a superseded memory is worth to its successor. */
const INHERITED = 0.7;

export interface Match extends Pick<Hit, "score" | "matched" | "margin"> {
  memory: StoredMemory;
  /** The superseded memory that matched in its place. */
  through?: string;
}

/** A hit's place among the hits, and the most that it can score as a match. */
interface Bound {
  place: number;
  upperBound: number;
  tiebreak: number;
}

/** A match whose memory has not been read. `document` is the hit's own, or its successor's. */
export interface RankedHit {
  hit: Hit;
  document: number;
  score: number;
}

/** The best hits that pass a filter, best first. */
export function bestMatches(
  workspace: Ports<"activity" | "now" | "search">,
  hits: Hits,
  filter: MemoryFilter,
  limit: number,
): Match[] {
  return readMatches(workspace.search.index(filter), rankHits(workspace, hits, filter, limit));
}

/**
 * The best hits that pass a filter. It reads further down the ranking only while a hit's upper bound could reach the
 * top.
 */
export function rankHits(
  workspace: Ports<"activity" | "now" | "search">,
  hits: Hits,
  filter: MemoryFilter,
  limit: number,
): RankedHit[] {
  const index = workspace.search.index(filter);
  const today = dayOf(workspace.now().getTime());
  const boostOf = (facts: Facts) =>
    PRIORITY_BOOST[facts.priority] *
    (1 - CONFIDENCE_SHARE + CONFIDENCE_SHARE * weightAfter(facts, today - facts.dayVerified));
  const isHiddenAsRetired = ({ isRetired }: Facts) => isRetired && !showsRetired(filter);
  const maxBoostOf = (facts: Facts) =>
    isHiddenAsRetired(facts) ? INHERITED * PRIORITY_BOOST.critical : boostOf(facts);

  const found = new Map<number, RankedHit>();
  let best: RankedHit[] = [];
  for (let done = 0, reach = limit + 4; done < hits.size; done = reach, reach *= 4) {
    const bounded = topByUpperBound(index, hits, reach + 1, maxBoostOf);
    const next = bounded.slice(done, reach).map(({ place, upperBound }) => ({ hit: hits.at(place), upperBound }));
    const offers = next.flatMap(({ hit, upperBound }) =>
      isHiddenAsRetired(index.factsOf(hit.document))
        ? index.successorsOf(hit.document).map((document) => {
            return { hit, document, score: hit.score * INHERITED * boostOf(index.factsOf(document)) };
          })
        : [{ hit, document: hit.document, score: upperBound }],
    );
    const documents = offers.map(({ document }) => document);
    const allowed = new Set(passingAndUnexpired(workspace, index, documents, filter));
    for (const offer of offers)
      if (allowed.has(offer.document) && offer.score > (found.get(offer.document)?.score ?? 0))
        found.set(offer.document, offer);
    best = [...found.values()].sort((a, b) => b.score - a.score).slice(0, limit);
    if ((bounded[reach]?.upperBound ?? 0) <= (best[limit - 1]?.score ?? 0)) break;
  }
  return best;
}

export function readMatches(index: SearchIndex, ranked: RankedHit[]): Match[] {
  const memories = index.memoriesOf(ranked.flatMap(({ document, hit }) => [document, hit.document]));
  return ranked.flatMap(({ hit, document, score }) => {
    const memory = memories.get(document);
    const through = document === hit.document ? undefined : memories.get(hit.document)?.id;
    return memory ? [{ memory, score, matched: hit.matched, margin: hit.margin, through }] : [];
  });
}

/** How many `bestMatches` would give with no limit. */
export function countMatches(
  workspace: Ports<"activity" | "now" | "search">,
  hits: Hits,
  filter: MemoryFilter,
): number {
  const index = workspace.search.index(filter);
  const isOrdinary = index.ordinaryTest(filter);
  const others: number[] = [];
  for (const document of hits.documents) if (!isOrdinary(document)) others.push(document);
  const retired = showsRetired(filter) ? [] : others.filter((document) => index.factsOf(document).isRetired);
  const successors = new Set(retired.flatMap((document) => index.successorsOf(document)));
  if (successors.size > 0) for (const document of hits.documents) successors.delete(document);
  return hits.size - others.length + passingAndUnexpired(workspace, index, [...others, ...successors], filter).length;
}

export function reasonOf(match: Match): string {
  return match.through ? `supersedes ${shortId(match.through)}, which ${describeHit(match)}` : describeHit(match);
}

function showsRetired({ includeSuperseded, status }: MemoryFilter): boolean {
  return includeSuperseded === true || status === "deprecated";
}

/** Those that pass the filter, and have not expired unless it shows the retired. */
function passingAndUnexpired(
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
function topByUpperBound(index: SearchIndex, hits: Hits, most: number, boostOf: (facts: Facts) => number): Bound[] {
  const compare = (a: Bound, b: Bound) => b.upperBound - a.upperBound || a.tiebreak - b.tiebreak;
  let kept: Bound[] = [];
  let floor = 0;
  for (let place = 0; place < hits.size; place++) {
    const score = hits.scores[place] ?? 0;
    if (score * PRIORITY_BOOST.critical < floor) continue;
    const facts = index.factsOf(hits.documents[place] ?? 0);
    const upperBound = score * boostOf(facts);
    if (upperBound < floor || kept.push({ place, upperBound, tiebreak: facts.tiebreak }) < 2 * most) continue;
    kept = kept.sort(compare).slice(0, most);
    floor = kept.at(-1)?.upperBound ?? 0;
  }
  return kept.sort(compare).slice(0, most);
}
