import { termOf, type Word, wordsOf } from "../../analysis/words/words";
import { compareText, distinct } from "../../base/lists";
import type { WordIndex } from "../../ports/search";

const MAX_WORDS = 64;
const MAX_VARIANTS = 12;

/** Words that occur in any request. They score a little less, and do not show relevance alone. */
const REQUEST_WORDS = new Set(
  `actually add ahead anything better bit change check code create even everything figure find fine fix get give go good happen
  help hey idea implement instead keep know like little look lot make many maybe much need new next now properly put quick really
  reason right say see seem show something sometimes still stuff sure take tell thanks thing think though try update use want way
  work write wrong`
    .split(/\s+/)
    .map(termOf),
);

/** One word of a query, and the terms that count as it. Only the best of them scores for a memory. */
export interface Concept {
  word: string;
  /** Whether it is a word of the query in its own right, and not another reading of other words. */
  counts: boolean;
  /** Its term, if it is the whole of an identifier. */
  identifier?: string;
  variants: { term: string; weight: number }[];
}

/** Any text is a query. With `fuzzy`, a word may be unfinished or have a small typo. */
export function parseQuery(index: WordIndex, query: string, fuzzy: boolean): Concept[] {
  const all = wordsOf(query.slice(0, 20_000));
  const meaningful = all.filter(({ kind }) => kind !== "stop");
  const words = distinct(meaningful.length > 0 ? meaningful : all, ({ term }) => term).slice(0, MAX_WORDS);
  const last = /[\p{L}\p{N}]$/u.test(query) ? all.slice(all.at(-1)?.kind === "identifier" ? -2 : -1) : [];
  // At the start of a search, "for" may be on its way to "format". At the end of a sentence it is only a stop word.
  const unfinished =
    fuzzy && all.length <= 2
      ? last.filter((word) => word.kind === "stop" && !words.includes(word) && word.text.length >= 3)
      : [];

  const concepts = [...words, ...unfinished].map((word): Concept => {
    const weight = weightOf(word);
    const isLast = last.some(({ term }) => term === word.term);
    const near = fuzzy && word.kind !== "piece" ? [...nearTerms(index, word, isLast), ...compoundsOf(index, word)] : [];
    const own = unfinished.includes(word) ? [] : [{ term: word.term, weight: 1 }];
    const variants = [...own, ...near].map((variant) => ({ ...variant, weight: variant.weight * weight }));
    return {
      word: word.text,
      counts: word.kind !== "identifier" && word.kind !== "stop" && weight === 1 && own.length > 0,
      // A hyphen joins plain words too.
      identifier: word.kind === "identifier" && !isHyphenated(query, word) ? word.term : undefined,
      variants,
    };
  });
  return [...concepts, ...joinedNeighbours(all, words)];
}

function isHyphenated(query: string, { text }: Word): boolean {
  const spellings = /\s/.test(query.trim()) ? query.slice(0, 20_000).split(/[^a-z-]+/) : [];
  return spellings.some((spelling) => spelling.replaceAll("-", "") === text);
}

/** Request words, single characters and Japanese grammar match many irrelevant memories, so they weigh less. */
function weightOf({ kind, text, term }: Word): number {
  if (REQUEST_WORDS.has(term)) return 0.8;
  return kind === "piece" && (text.length === 1 || /\p{sc=Hiragana}/u.test(text)) ? 0.3 : 1;
}

/** "check out" may be written "checkout". */
function joinedNeighbours(all: Word[], words: Word[]): Concept[] {
  const pairs = all.slice(0, MAX_WORDS).flatMap((word, index) => {
    const next = all[index + 1];
    return word.kind === "word" && next && (next.kind === "word" || /^(in|out|up)$/.test(next.text))
      ? [word.text + next.text]
      : [];
  });
  return [...new Set(pairs)].flatMap((word) => {
    const term = termOf(word);
    return words.some((own) => own.term === term) ? [] : [{ word, counts: false, variants: [{ term, weight: 0.7 }] }];
  });
}

function nearTerms(index: WordIndex, { text, term, kind }: Word, isLast: boolean): Concept["variants"] {
  const isKnown = index.documentsWith(term).length > 0;
  if (isKnown && !isLast) return [];
  const [initial = "", second = ""] = text;
  const startingWith = (prefix: string) => index.termsStartingWith(prefix).filter((other) => other !== term);
  const weighted = (terms: string[], weight: number) => variantsOf(index, terms, weight);

  const longer = isLast || text.length >= 5 ? startingWith(text) : [];
  if (isKnown) return weighted(longer, 0.4);
  const sameInitial = startingWith(initial);
  // The index holds stems, so an unfinished word can be longer than the term that it is heading for.
  const stems = sameInitial.filter(
    (other) => other.length >= (isLast ? 4 : 6) && text.startsWith(other) && text.length - other.length <= 4,
  );
  const completions = weighted([...longer, ...stems], isLast ? 0.8 : 0.5);
  if (completions.length > 0) return completions;
  if (kind !== "word" || text.length < 4 || /\d/.test(text)) return [];

  const allowed = text.length >= 9 ? 2 : 1;
  const pool = [...sameInitial, ...(second === initial ? [] : index.termsStartingWith(second))];
  const isTypo = (other: string) =>
    // Four letters are one edit from many real words, so they are only forgiven a swap or a dropped letter.
    (text.length > 4 || other.length > 4 || Array.from(text).every((letter) => other.includes(letter))) &&
    other.length >= 4 &&
    (editDistance(term, other, allowed) <= allowed ||
      editDistance(text, other, 1) <= 1 ||
      (other.length >= 6 &&
        text.length - other.length <= 5 &&
        editDistance(text.slice(0, other.length), other, 1) <= 1));
  return weighted(pool.filter(isTypo), 0.5);
}

/** The stemmer knows only English. A German noun drops its ending at the head of a compound, as in "Kunden", "Kundschaft". */
function compoundsOf(index: WordIndex, { text }: Word): Concept["variants"] {
  const root = /^([a-z]{4,})(en|ung|ungen)$/.exec(text)?.[1];
  const compounds = root ? index.termsStartingWith(root).filter((term) => term !== text) : [];
  return variantsOf(index, compounds, 0.4);
}

/** The shortest of the terms that some document has. */
function variantsOf(index: WordIndex, terms: string[], weight: number): Concept["variants"] {
  const variants: Concept["variants"] = [];
  for (const term of terms.sort((a, b) => a.length - b.length || compareText(a, b)))
    if (variants.length < MAX_VARIANTS && index.documentsWith(term).length > 0) variants.push({ term, weight });
  return variants;
}

/** Insertions, deletions, substitutions and swaps of neighbours. Anything past `limit` comes out as more than it. */
function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  if (same === a.length || same === b.length) return Math.abs(a.length - b.length);
  if (limit === 0) return 1;
  const after = (skipA: number, skipB: number) => editDistance(a.slice(same + skipA), b.slice(same + skipB), limit - 1);
  const isSwap = a[same] === b[same + 1] && a[same + 1] === b[same];
  return 1 + Math.min(after(1, 1), after(1, 0), after(0, 1), isSwap ? after(2, 2) : limit);
}
