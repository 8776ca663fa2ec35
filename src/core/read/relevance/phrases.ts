import { wordsOf } from "../../analysis/words/words";
import { cached, createCache } from "../../base/cache";
import { sum } from "../../base/lists";
import type { Memory } from "../../model/memories/memory";
import { phrasesOf, plainTermsOf } from "./diff";
import type { Circumstances, Signal } from "./signals";

/** A memory of this many words counts as being of the usual length. */
const USUAL_LENGTH = 30;

/** The terms are shared with other caches, so these take far less memory than the phrases would. */
const termLists = createCache<string, string[]>(10_000);

/**
 * For each memory, the signals from the pairs of words that it shares with the question or the changed lines. A comment
 * or a test's name often repeats a rule's own wording.
 */
export function phraseSignals(memories: Memory[], { question, diff }: Circumstances): Signal[][] {
  const asked = new Map(phrasesOf(wordsOf(question?.text ?? "")).map((phrase) => [phrase, undefined]));
  const sources = [
    { name: "questionPhrases", phrases: asked, reason: "has phrases of the question" },
    { name: "diffPhrases", phrases: diff?.phrases, reason: "has phrases of the changed code" },
    { name: "removedPhrases", phrases: diff?.removedPhrases, reason: "has phrases of the removed lines" },
  ] as const;
  if (!sources.some(({ phrases }) => phrases?.size)) return [];
  const openers = new Set(
    sources.flatMap(({ phrases }) => Array.from(phrases?.keys() ?? [], (each) => each.split(" ")[0])),
  );
  const all = memories.map(({ content }) => {
    const terms = cached(termLists, content, () => plainTermsOf(wordsOf(content)));
    const possible = terms.flatMap((term, place) => (openers.has(term) ? `${term} ${terms[place + 1] ?? ""}` : []));
    return {
      length: terms.length - 1,
      own: [...new Set(possible)].filter((each) => sources.some(({ phrases }) => phrases?.has(each))),
    };
  });
  const counts = new Map<string, number>();
  for (const { own } of all) for (const phrase of own) counts.set(phrase, (counts.get(phrase) ?? 0) + 1);

  return all.map(({ own, length }) =>
    sources.flatMap(({ name, phrases, reason }): Signal[] => {
      const shared = own.filter((phrase) => phrases?.has(phrase));
      const amount = sum(shared.map((phrase) => 1 / (counts.get(phrase) ?? 1))) / Math.sqrt(1 + length / USUAL_LENGTH);
      return shared[0] === undefined
        ? []
        : [{ name, strength: amount / (amount + 2), reason, spot: phrases?.get(shared[0]) }];
    }),
  );
}
