import { termOf, wordsOf } from "../../analysis/words/words";
import type { MemoryFilter } from "../../model/memories/filter";
import type { SearchIndex } from "../../ports/search";
import type { SearchPorts } from "../../ports/workspace";
import { findHits } from "../search/hybrid";
import { clearMatchTest } from "./clearness";
import { bestMatches, type Match, type RankedHit, rankHits, readMatches } from "./matches";

/** A share of the best match's score. */
const RELEVANT = 0.3;
const MAX_NEAR_MISSES = 5;
/** No entry is shorter, so a budget bounds how many answers are worth ranking. */
const MIN_ENTRY_TOKENS = 8;
/** A longer answer may well be passed over, and leave its room to others. */
const MAX_TOKENS_COUNTED = 32;
const SPARE_ANSWERS = 20;

/** The memories that answer a question. Those that share just one word with it are near misses. */
export function answersTo(workspace: SearchPorts, question: string, filter: MemoryFilter, budget: number) {
  const index = workspace.search.index(filter);
  // The space says that the last word is finished.
  const { concepts, hits } = findHits(workspace.meaning, "memories", index, `${question} `);
  const isClear = clearMatchTest(concepts);
  const doubtful = hits.filter((hit) => !isClear(hit) && hit.words === 1);
  const weak = bestMatches(workspace, doubtful, filter, MAX_NEAR_MISSES);
  const most = SPARE_ANSWERS + Math.ceil(budget / MIN_ENTRY_TOKENS) + 1;
  const clear = rankHits(workspace, hits.filter(isClear), filter, most);
  const read = enoughFor(index, clear, budget);
  const matches = [...readMatches(index, read), ...weak.filter((match) => hasDistinctiveWord(match, question))].sort(
    (a, b) => b.score - a.score,
  );
  const isRelevant = ({ score }: { score: number }) => score >= RELEVANT * (matches[0]?.score ?? 0);
  const answers = matches.filter(isRelevant);
  const hasMore = clear.filter(isRelevant).length > read.filter(isRelevant).length;
  return { question: { text: question, hits, isClear }, answers, hasMore, nearMisses: answers.length > 0 ? [] : weak };
}

/**
 * The top matches, until their content words alone would exceed the budget, and the critical ones among the rest.
 * Entries take about three times that many tokens, so most of these will not fit either.
 */
function enoughFor(index: SearchIndex, ranked: RankedHit[], budget: number): RankedHit[] {
  let room = budget;
  return ranked.filter(({ document }, place) => {
    const { length, priority } = index.factsOf(document);
    if (place >= SPARE_ANSWERS) room -= Math.max(MIN_ENTRY_TOKENS, Math.min(MAX_TOKENS_COUNTED, length));
    return room >= 0 || priority === "critical";
  });
}

/** The one word is a name in the question, or is what a memory above normal priority starts with. */
function hasDistinctiveWord({ memory, matched }: Match, question: string): boolean {
  const term = termOf(matched.find(({ counts }) => counts)?.word ?? "");
  const names = wordsOf(question.match(/(?<=[\p{Ll},] )\p{Lu}\S+|`[^`]+`/gu)?.join(" ") ?? "");
  const words = wordsOf(memory.content).filter(({ kind }) => kind !== "stop");
  const hasTerm = (among: typeof words) => among.some((word) => word.term === term);
  return (hasTerm(names) && hasTerm(words)) || (memory.priority !== "normal" && hasTerm(words.slice(0, 1)));
}
