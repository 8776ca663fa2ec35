import { indexOfWord } from "../../analysis/guards/literals";
import { isCompound } from "../../analysis/names/keys";
import { wordsOf } from "../../analysis/words/words";
import type { Memory, StoredMemory } from "../../model/memories/memory";
import type { PresentPorts, SearchPorts } from "../../ports/workspace";
import { present } from "../../read/memories/present";
import { answersTo } from "../../read/relevance/answers";
import { codeWordsOf, phrasesOf } from "../../read/relevance/diff";

const MAX_MEMORIES = 3;
const MAX_COMPARED = 20;
const PROMPT_LENGTH = 2000;
/** A word is rare if at most this share of the memories have it, or else at most this many. */
const RARE = { share: 0.02, memories: 3 };
/** The share of a prompt's words that a memory must have, unless they share a name or a phrase. */
const MIN_COVERAGE = 0.4;
/** A long memory has many words by chance, so it needs one more for each so many of its own. */
const WORDS_FOR_ONE_MORE = 40;

/** The few memories that clearly bear on a prompt. Nobody asked for them, so a doubtful one stays out. */
export function bearingOn(workspace: PresentPorts & SearchPorts, whole: string, reader: string): Memory[] {
  const prompt = whole.slice(0, PROMPT_LENGTH);
  const index = workspace.search.index({ reader });
  const most = Math.max(RARE.memories, RARE.share * index.statistics().count);
  const isRare = (term: string) => index.documentsWith(term).length <= most;
  const asked = wordsOf(prompt).filter(({ kind }) => kind !== "stop");
  const terms = new Set(asked.map(({ term }) => term));
  const phrases = new Set(phrasesOf(asked));
  const names = codeWordsOf(prompt).filter(isCompound);

  const bears = ({ content, title }: StoredMemory) => {
    const own = wordsOf(`${title ?? ""} ${content}`).filter(({ kind }) => kind !== "stop");
    const shared = [...new Set(own.map(({ term }) => term))].filter((term) => terms.has(term));
    const rare = shared.filter(isRare).length - Math.floor(own.length / WORDS_FOR_ONE_MORE);
    const hasName = names.some((name) => indexOfWord(content, name) >= 0 && isRare(wordsOf(name).at(-1)?.term ?? ""));
    const hasPhrase = phrasesOf(own).some((phrase) => phrases.has(phrase) && phrase.split(" ").every(isRare));
    return hasName || (rare >= 2 && (hasPhrase || shared.length >= MIN_COVERAGE * terms.size));
  };
  return answersTo(workspace, prompt, { reader }, 0)
    .answers.slice(0, MAX_COMPARED)
    .filter(({ memory }) => bears(memory))
    .slice(0, MAX_MEMORIES)
    .map(({ memory }) => present(workspace, memory));
}
