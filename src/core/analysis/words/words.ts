import { stem } from "porter2";
import { cached, WordCache } from "../../base/cache";

// The search index holds what this file makes, so a change here needs a new SCHEMA_VERSION.

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could did do does doing
  don for from had has have he her here him his how i if in into is it its just let ll me might more most must my no nor not of on
  once only onto or other our ours out over own please re s she should since so some such t than that the their them then there these they
  this those to too under until up us ve very was we were what when where which while who whom why will with would you your
  aber als am auch auf aus bei das dass dem den der des die ein eine einem einen einer es fur im ist mit nach oder sich sie sind und
  von werden wir wird zu zum zur au avec ce dans de des du el en est et la las le les los para por pour que un una une y`.split(
    /\s+/,
  ),
);

/** Short forms that programmers use for the long ones. */
const LONG_FORMS = new Map(
  `app:application arg:argument args:argument config:configuration db:database dep:dependency deps:dependency dev:development
  dir:directory doc:documentation docs:documentation env:environment func:function js:javascript k8s:kubernetes lib:library
  max:maximum msg:message param:parameter params:parameter postgresql:postgres prod:production repo:repository req:request
  ts:typescript var:variable vars:variable colour:color colours:color behaviour:behavior`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])`;
const RUN = new RegExp(String.raw`((?:(?=[\p{L}\p{M}])[${UNSPACED}])+)|${LETTER}+(?:[_-]+${LETTER}+)*`, "gu");
const ASCII_RUN = /[A-Za-z0-9]+(?:[_-]+[A-Za-z0-9]+)*/g;
const PART_BOUNDARY = /[_-]+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const LONGEST_WORD = 60;
const runs = new WordCache<Word[]>(20_000);
const stems = new WordCache<string>(20_000);

export interface Word {
  /** In lower case and without accents. */
  text: string;
  /** What the index knows it by. */
  term: string;
  /** A whole identifier comes after its parts. A piece is one or two characters of a script without spaces. */
  kind: "word" | "stop" | "identifier" | "piece";
}

export function wordsOf(written: string): Word[] {
  const text = spellSigns(written);
  const words: Word[] = [];
  const addRun = (run: string) => {
    for (const word of cached(runs, run, () => wordsOfRun(run))) words.push(word);
  };
  if (!/[^\0-\x7f]/.test(text)) text.match(ASCII_RUN)?.forEach(addRun);
  else
    for (const [run, unspaced] of withoutAccents(text).matchAll(RUN)) {
      if (!unspaced) addRun(run);
      else for (const piece of piecesOf(unspaced)) words.push({ text: piece, term: piece, kind: "piece" });
    }
  return words;
}

function wordsOfRun(run: string): Word[] {
  const parts = run.split(PART_BOUNDARY).map((part) => part.toLowerCase().slice(0, LONGEST_WORD));
  const words = parts.map((text): Word => ({ text, term: termOf(text), kind: STOP_WORDS.has(text) ? "stop" : "word" }));
  const whole = parts.join("").slice(0, LONGEST_WORD);
  return parts.length > 1 ? [...words, { text: whole, term: termOf(whole), kind: "identifier" }] : words;
}

/** Three languages differ from a letter only by their signs. */
export function spellSigns(text: string): string {
  return text.replace(/\b(c\+\+|[cf]#)(?!\w)/gi, (name) => name.charAt(0) + (name.endsWith("#") ? "sharp" : "pp"));
}

export function termOf(word: string): string {
  return /^[a-z0-9]+$/.test(word) ? cached(stems, word, () => stem(LONG_FORMS.get(word) ?? word)) : word;
}

/** Only from alphabets: in Japanese a mark makes another letter. */
export function withoutAccents(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  const plain = text.normalize("NFKD").replace(/(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}])\p{M}+/gu, "");
  return plain.normalize("NFC").replaceAll("ß", "ss").replace(/ø/gi, "o").replace(/ł/gi, "l");
}

/** Every pair of neighbours, which needs no dictionary, and each character that can be a word alone. */
function piecesOf(run: string): string[] {
  const characters = Array.from(run);
  const pairs = characters.slice(1).map((character, index) => `${characters[index] ?? ""}${character}`);
  return [
    ...pairs,
    ...characters.filter((character) => characters.length === 1 || /[\p{sc=Han}\p{sc=Hangul}]/u.test(character)),
  ];
}
