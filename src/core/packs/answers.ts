import type { MemoryFilter } from "../memories/filter";
import { clearness } from "../search/clearness";
import { findHits } from "../search/hybrid";
import { bestMatches, type Match } from "../search/matches";
import { termOf, wordsOf } from "../search/words";
import type { Workspace } from "../workspace";

/** A share of the best match's score. */
const RELEVANT = 0.3;
const MOST_NEAR_MISSES = 5;

/** The memories that answer a question. Those that share just one word with it are near misses. */
export function answersTo(workspace: Workspace, question: string, filter: MemoryFilter, most: number) {
  const index = workspace.store.index(filter);
  // The space says that the last word is finished.
  const { concepts, hits } = findHits(workspace.meaning, "memories", index, `${question} `);
  const isClear = clearness(concepts);
  const doubtful = hits.filter((hit) => !isClear(hit) && hit.words === 1);
  const weak = bestMatches(workspace, doubtful, filter, MOST_NEAR_MISSES);
  const matches = [
    ...bestMatches(workspace, hits.filter(isClear), filter, most),
    ...weak.filter((match) => isTelling(match, question)),
  ].sort((a, b) => b.score - a.score);
  const answers = matches.filter(({ score }) => score >= RELEVANT * (matches[0]?.score ?? 0));
  return { answers, nearMisses: answers.length > 0 ? [] : weak };
}

/** The one word is a name in the question, or is what a memory above normal priority starts with. */
function isTelling({ memory, matched }: Match, question: string): boolean {
  const term = termOf(matched.find(({ counts }) => counts)?.word ?? "");
  const names = wordsOf(question.match(/(?<=[\p{Ll},] )\p{Lu}\S+|`[^`]+`/gu)?.join(" ") ?? "");
  const words = wordsOf(memory.content).filter(({ kind }) => kind !== "stop");
  const hasTerm = (among: typeof words) => among.some((word) => word.term === term);
  return (hasTerm(names) && hasTerm(words)) || (memory.priority !== "normal" && hasTerm(words.slice(0, 1)));
}
