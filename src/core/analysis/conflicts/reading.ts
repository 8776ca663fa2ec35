import { cached, WordCache } from "../../base/cache";
import { spellSigns, withoutAccents, wordsOf } from "../words/words";
import { FILLER, isKnownChoice, NEGATORS, NUMBER_WORDS, UNITS, UNSPACED_NEGATORS } from "./lexicon";

// A shallow reading of a memory: no grammar, only the cues that say what it affirms, denies, counts and orders.

const MAX_SENTENCES = 12;
const LONGEST_SENTENCE = 600;
/** More numbers than this are a table, and comparing each with each would take seconds. */
const MAX_QUANTITIES = 5;

export interface Token {
  term: string;
  /** As it was written. */
  text: string;
  /** It looks like the name of a tool or of something in the code. */
  isName: boolean;
  /** The small word before it, such as "with". */
  after: string;
  denied: boolean;
  /** It is the first word after a negation, and so the thing that is denied. */
  isFocus: boolean;
}

export interface Quantity {
  text: string;
  value: string;
  /** A dimension such as time, or the terms for what is counted. Empty for a version, a setting or "3 times". */
  counts: string[];
  /** The term before it. */
  after?: string;
  /** How many of its sentence's tokens come before it. */
  position: number;
}

export interface Clause {
  text: string;
  tokens: Token[];
  denied: boolean;
}

export interface Sentence {
  text: string;
  clauses: Clause[];
  tokens: Token[];
  quantities: Quantity[];
}

const SENTENCE_END = /(?<=[.!?])\s+|(?<!first);|[。；\n]+/;
/** Splits before a word that starts a reason, a consequence or a contrast. */
const CLAUSE_START =
  /:\s|\s[-–—]\s|,?\s(?=(?:because|since|so|but|which|otherwise|unless|even if|instead of|rather than|without|weil|sondern|statt)\s)|,\s(?=(?:as|with no|or (?:the|it|we|you|they))\s)|(?:,|\sand|\sund)\s(?=(?:not|never|no|do not|nicht|nie)\s)/i;
/** "Stop" negates only as an order, and "dropped" only in telling of a choice. */
const NOT_A_NEGATION = /(?<=\S\s)stop\b|(?<!\b(?:was|were|we|been) )\b(?:dropped|rejected)\b/gi;
const CONTRAST = /^(instead of|rather than|without|statt)\b/i;
const PIECE =
  /([$€£]\s?)?(?<![\p{sc=Latin}\d_.-])v?((?:(?<=\s)-)?\d+(?:[.,:-]\d+)*)(k\b)?(?:[\s-]?(%|[$€£]|[a-z]+\b|分钟|時間|小时|日間|[秒分日天분]))?|`[^`]+`|[\p{L}][\p{L}\p{N}_]*(?:[-.][\p{L}\p{N}_]+)*/giu;

/** "one" is mostly not a number. */
const NUMBER_WORD = new RegExp(String.raw`\b(?!one\b)(?:${[...NUMBER_WORDS.keys()].join("|")})\b(?!-)`, "gi");

/** The same words come up again and again. */
const pieces = new WordCache<ReturnType<typeof readPiece>>(10_000);

export function read(content: string): Sentence[] {
  const plain = withoutAccents(spellSigns(content))
    .replace(/\b(can|won|shan)['’]t\b/gi, "cannot")
    .replace(/n['’]t\b/gi, " not")
    .replace(/(?<=[\w`])(?=[\u3040-\u9fff])|(?<=[\u3040-\u9fff])(?=[\w`])/g, " ")
    .replace(/['’](s|re|ve|ll|d)\b/g, "");
  return plain
    .split(SENTENCE_END)
    .filter((text) => text.trim())
    .slice(0, MAX_SENTENCES)
    .map(readSentence);
}

/** Whether `read` surely left nothing out. */
export function isWhole(sentences: Sentence[]): boolean {
  return sentences.length < MAX_SENTENCES && sentences.every(({ text }) => text.length < LONGEST_SENTENCE);
}

export function termsOf(tokens: Token[]): Set<string> {
  return new Set(tokens.map(({ term }) => term));
}

function readSentence(whole: string): Sentence {
  const text = whole.trim().slice(0, LONGEST_SENTENCE);
  const sentence: Sentence = { text, clauses: [], tokens: [], quantities: [] };
  for (const part of text.split(CLAUSE_START)) {
    // A negation in a condition, as in "if no order is placed", is not the claim's.
    const [claim = ""] = part
      .replace(/^(?:if|when) [^,]+(,|$)/i, "")
      .replace(NOT_A_NEGATION, "")
      .split(/(?<=\S\s)(?:if|when|wenn)\s/i);
    const negators = (claim.toLowerCase().match(/\p{L}+/gu) ?? [])
      .filter((word) => NEGATORS.test(word))
      .filter((word, index) => index === 0 || word !== "neither");
    const denied = (negators.length + Number(CONTRAST.test(part)) + Number(UNSPACED_NEGATORS.test(part))) % 2 === 1;
    const start = sentence.tokens.length;
    readClause(part, denied, sentence);
    sentence.clauses.push({ text: part.trim().replace(/[.,]$/, ""), tokens: sentence.tokens.slice(start), denied });
  }
  // The number of a ticket, or of an item in a list, sets nothing.
  const settings = sentence.quantities.filter(
    ({ after = "" }) => !/^(ticket|issu|bug|incid|pr|cve|rfc|adr|option|step|phase)$/.test(after),
  );
  return { ...sentence, quantities: settings.slice(0, MAX_QUANTITIES) };
}

/** What a word, an identifier or a code span says wherever it stands. */
function readPiece(text: string) {
  const words = wordsOf(text);
  const known = words.find(({ kind, term }) => kind === "identifier" && isKnownChoice(term));
  const parts = (known ? [known] : words.filter(({ kind }) => kind !== "identifier")).map(
    ({ term, kind, text: word }) => {
      const negates = NEGATORS.test(word);
      const isSkipped = kind === "stop" || FILLER.has(term) || negates || (kind === "piece" && word.length === 1);
      return { term, word, negates, isSkipped, isChoice: isKnownChoice(term) };
    },
  );
  const isSpelledAsName = /^`|\p{L}\p{Lu}|\p{L}[\d_.]/u.test(text);
  return { parts, isSpelledAsName, isCapitalized: /^\p{Lu}/u.test(text), lowerCase: text.toLowerCase() };
}

function readClause(clause: string, denied: boolean, { tokens, quantities }: Sentence): void {
  let previous = "";
  let afterNegation = false;
  const addWords = (text: string) => {
    const { parts, isSpelledAsName, isCapitalized, lowerCase } = cached(pieces, text, () => readPiece(text));
    const looksNamed = isSpelledAsName || (isCapitalized && (tokens.length > 0 || previous !== ""));
    for (const { term, word, negates, isSkipped, isChoice } of parts) {
      afterNegation ||= negates;
      if (isSkipped) continue;
      const isName = looksNamed || isChoice;
      tokens.push({
        term,
        text: isName ? text.replaceAll("`", "") : word,
        isName,
        after: previous,
        denied,
        isFocus: afterNegation,
      });
      afterNegation = false;
    }
    previous = lowerCase;
  };

  const spelled = clause
    .replace(/\bhalf an hour\b/gi, "30 minutes")
    .replace(/\b(?:an?|one|every)\s(second|minute|hour|day|week|month|year)\b/gi, "1 $1")
    .replace(
      /\b(hour|dai|week|month|year)ly\b(?! [a-z]{4})/gi,
      (_, unit: string) => `1 ${unit === "dai" ? "day" : unit}`,
    )
    .replace(NUMBER_WORD, (word) => String(NUMBER_WORDS.get(word.toLowerCase()) ?? word))
    .replace(/\b(only|most|least|exactly|to|than) one\b/gi, "$1 1");
  for (const { 0: piece, 1: currency, 2: digits, 3: thousands, 4: next = "", index } of spelled.matchAll(PIECE)) {
    if (digits === undefined) {
      addWords(piece);
      // A setting is often written in backticks, with its value.
      const setting = /^`.*?(\w+)\s*[:=]\s*(\d+)\W*$/.exec(piece);
      if (setting)
        quantities.push({
          text: setting[2] ?? "",
          value: setting[2] ?? "",
          counts: [],
          after: wordsOf(setting[1] ?? "").findLast(({ kind }) => kind === "word")?.term,
          position: tokens.length,
        });
      continue;
    }
    const unit = UNITS.find(([spelling]) => spelling.test((currency?.trim() ?? next).toLowerCase()));
    const number = Number(digits.replace(/,(?=\d{3}\b)/g, "")) * (thousands ? 1000 : 1) * (unit?.[2] ?? 1);
    const position = tokens.length;
    if ((!unit || currency) && !/^times$/i.test(next)) addWords(next);
    // "10 database connections" counts connections, so the word after the next is taken too.
    const following = wordsOf(`${next} ${spelled.slice(index + piece.length).split(/[,.;]/)[0] ?? ""}`).slice(0, 2);
    const nouns =
      next === "" || /^times?$/i.test(next) || following[0]?.kind !== "word"
        ? []
        : following.filter(({ kind }) => kind === "word");
    const text = unit ? piece.trim() : digits;
    quantities.push({
      text,
      // Without a unit, 3.10 is a version, and not 3.1.
      value: Number.isNaN(number) || (!unit && /\.[1-9]\d*0$/.test(digits)) ? digits : String(number),
      counts: unit ? [`(${unit[1]})`] : nouns.map(({ term }) => term),
      after: tokens[position - 1]?.term,
      position,
    });
  }
}
