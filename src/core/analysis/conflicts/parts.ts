import { cached } from "../../base/cache";
import { partOfSpeechTagger } from "../../base/text/parsers";
import type { Claim, Word } from "./alignment";

// Which part of its sentence a word is in, and its part of speech.

const OPENS_CONDITION = /^(when|whenever|if|unless|while|where|once|for|in|on|upon|during|after|before|with|without)$/i;
const JOINS_CONDITION = /^(when|whenever|if|unless|while)$/i;
const HELPING_VERB = /^(shall|must|should|will|would|can|cannot|may|is|are|was|were|has|have|does|do|needs?)$/i;
const OBLIGES = /^(shall|must|should)$/i;
const STARTS_ORDER = /^(always|never|do|please|avoid|use|prefer|only)$/i;

export type Part = "condition" | "subject" | "predicate";
export type WordClass = "noun" | "verb" | "modifier";

const classes = new WeakMap<Claim, WordClass[]>();

/** The tagger takes a third of a second to load, so it is asked only where the words alone do not decide. */
export function classOf(claim: Claim, { place }: Word): WordClass {
  const all = cached(classes, claim, () => {
    // One plain word for each of ours, so that the places agree.
    const plain = claim.words.map(({ text }) =>
      /^[,:]$/.test(text)
        ? "and"
        : /^[\p{L}\d]+$/u.test(text)
          ? text
          : /^[a-z]+(-[a-z]+)+$/.test(text)
            ? "special"
            : "Thing",
    );
    const terms = partOfSpeechTagger()(plain.join(" ")).termList();
    return terms
      .filter(({ text }) => text !== "")
      .map(({ tags = new Set() }, index): WordClass => {
        const isAttribute = tags.has("PastTense") && /^(the|an?|all|of|to|for|in)$/i.test(plain[index - 1] ?? "");
        if (isAttribute || ["Adjective", "Adverb", "Value"].some((tag) => tags.has(tag))) return "modifier";
        return tags.has("Verb") ? "verb" : "noun";
      });
  });
  return all[place] ?? "noun";
}

export function isInCondition({ words }: Claim, place: number): boolean {
  if (place < startOfMainClause(words)) return true;
  // One that follows the main clause, or lacks its comma, runs to the next comma or to the main verb.
  const opener = words.findLast(
    ({ text, place: own }) => own <= place && (JOINS_CONDITION.test(text) || text === "," || OBLIGES.test(text)),
  );
  return opener !== undefined && JOINS_CONDITION.test(opener.text);
}

export function hasCondition(claim: Claim): boolean {
  return claim.words.some(({ place }) => isInCondition(claim, place));
}

export function partOf(claim: Claim, place: number): Part {
  return isInCondition(claim, place) ? "condition" : place < placeOfVerb(claim) ? "subject" : "predicate";
}

/** An order has no subject. What it is about is its object. */
export function isOrder(claim: Claim): boolean {
  return placeOfVerb(claim) === startOfMainClause(claim.words);
}

function placeOfVerb(claim: Claim): number {
  const main = claim.words.filter(({ place }) => !isInCondition(claim, place));
  const [first] = main;
  if (!first || STARTS_ORDER.test(first.text))
    return first?.text.toLowerCase() === "only" ? (verbIn(claim, main) ?? 0) : (first?.place ?? 0);
  return verbIn(claim, main) ?? first.place;
}

function verbIn(claim: Claim, words: Word[]): number | undefined {
  return (words.find(({ text }) => HELPING_VERB.test(text)) ?? words.find((word) => classOf(claim, word) === "verb"))
    ?.place;
}

/** A condition in front ends at its comma, and a heading at its colon. */
function startOfMainClause(words: Word[]): number {
  const end = words.findIndex(({ text }) => text === ":" || HELPING_VERB.test(text));
  const colon = words[end]?.text === ":" && end < words.length - 2 ? end : -1;
  const start = colon + 1;
  if (!OPENS_CONDITION.test(words[start]?.text ?? "")) return start;
  const modal = words.findIndex(({ text }, place) => place > start && OBLIGES.test(text));
  const commas = words.filter(({ text, place }) => text === "," && place > start && (modal < 0 || place < modal));
  return ((modal < 0 ? commas[0] : commas.at(-1))?.place ?? colon) + 1;
}
