import { posix } from "node:path";
import { isCompound } from "../../analysis/names/keys";
import { wordsOf } from "../../analysis/words/words";
import { cached, createCache } from "../../base/cache";
import { distinct, sum } from "../../base/lists";
import { isInFile, isStale } from "../../model/anchors/anchor";
import type { Memory } from "../../model/memories/memory";
import type { SearchIndex } from "../../ports/search";
import type { Ports } from "../../ports/workspace";
import type { Hit, Hits } from "../search/hits";
import { describeHit } from "../search/hybrid";
import { codeWordsOf, type Diff, isSecondary, type Spot } from "./diff";
import { type Overlap, overlapsOf, type WeightedTerm } from "./overlap";

/** What is at hand. Each part may be absent. */
export interface Circumstances {
  /** Paths in the workspace. */
  files: string[];
  /** `inherited` are the hits that memories have through those that they superseded. */
  question?: { text: string; hits: Hits; inherited: Hit[]; isClear: (hit: Hit) => boolean };
  diff?: Diff;
}

/**
 * What each signal adds to a score at its full strength. They were fitted to commits that changed code and corrected a
 * rule with it, and then rounded.
 */
export const WEIGHTS = {
  question: 3.6,
  questionPhrases: 2,
  mention: 1.9,
  namesInFile: 2.5,
  pathWords: 0.7,
  diffWords: 4,
  diffPhrases: 2.3,
  removedPhrases: 2,
  removedName: 3,
  addedName: 1,
  changedAnchor: 5,
};

export interface Signal {
  name: keyof typeof WEIGHTS;
  /** From 0 to 1. */
  strength: number;
  reason: string;
  spot?: { path: string; line?: number };
}

const MAX_FILES_READ = 30;
const WORDS_IN_A_REASON = 3;
/** What a match with the question counts for when it may be chance. */
const UNCLEAR = 0.5;
const USUAL_PATH_WORDS = new Set(
  wordsOf("src lib app index main mod init test spec util pkg internal").map(({ term }) => term),
);

/**
 * Few of the matches are ever explained, so the reason is made on demand. As an object literal with a getter, it would keep
 * all of a pack's data in memory until the next full collection.
 */
class QuestionSignal implements Signal {
  readonly name = "question";

  constructor(
    private readonly hit: Hit,
    readonly strength: number,
  ) {}

  get reason(): string {
    return withQuestion(describeHit(this.hit), this.hit);
  }
}

/** "matches retry in the question", or "is close in meaning to the question". */
export function withQuestion(description: string, { margin }: Pick<Hit, "margin">): string {
  return `${description} ${margin === undefined ? "in" : "to"} the question`;
}

/** Measures memories against some files, a question and a diff. What they have in common is worked out once. */
export class SignalReader {
  /** By memory id. */
  readonly documents: Map<string, number>;
  private readonly hits: Map<number, Hit>;
  private readonly bestHit: number;
  private readonly byPath: Map<number, Overlap>;
  private readonly byDiff: Map<number, Overlap>;
  private wordsInFiles?: Map<string, string>;
  /** How many of the memories have each name. */
  private readonly nameCounts = new Map<string, number>();

  constructor(
    private readonly workspace: Ports<"files" | "search">,
    private readonly given: Circumstances,
    memories: Memory[],
  ) {
    const { files, question, diff } = given;
    const index = workspace.search.index({});
    this.documents = index.documentsOf(memories.map(({ id }) => id));
    const wanted = new Set(this.documents.values());
    const own = question?.hits.filter(({ document }) => wanted.has(document)).all() ?? [];
    const hits = own.concat(question?.inherited.filter(({ document }) => wanted.has(document)) ?? []);
    this.hits = new Map(hits.map((hit) => [hit.document, hit]));
    this.bestHit = hits.reduce((best, { score }) => Math.max(best, score), 0);
    this.byPath = overlapsOf(
      index,
      distinct(files.slice(0, MAX_FILES_READ).flatMap(termsOfPath), ({ term }) => term),
    );
    this.byDiff = diff ? overlapsWith(index, diff) : new Map<number, Overlap>();
    for (const { content } of files.length > 0 ? memories : [])
      for (const name of codeNamesOf(content)) this.nameCounts.set(name, (this.nameCounts.get(name) ?? 0) + 1);
  }

  read(memory: Memory): Signal[] {
    const document = this.documents.get(memory.id) ?? 0;
    const signals = [this.ofQuestion(document)];
    if (this.given.files.length > 0) signals.push(...this.ofFiles(memory, document));
    if (this.given.diff) signals.push(...this.ofDiff(memory, document, this.given.diff));
    return signals.filter((signal) => signal !== undefined);
  }

  private ofQuestion(document: number): Signal | undefined {
    const hit = this.hits.get(document);
    if (!hit) return undefined;
    const strength = (hit.score / this.bestHit) * (this.given.question?.isClear(hit) ? 1 : UNCLEAR);
    return new QuestionSignal(hit, strength);
  }

  private ofFiles(memory: Memory, document: number): (Signal | undefined)[] {
    const { files } = this.given;
    const [mention] = (memory.mentions ?? [])
      .flatMap(({ name, kind, paths }) =>
        paths
          .filter((path) => files.includes(path))
          .map((path): Signal => ({
            name: "mention",
            strength: kind === "path" ? 1 : isSecondary(path) ? 0.2 : 0.65,
            reason: kind === "path" ? `names ${name}` : `names ${name}, which ${posix.basename(path)} declares`,
          })),
      )
      .sort((a, b) => b.strength - a.strength);
    const used = codeNamesOf(memory.content).filter((name) => this.fileWith(name));
    return [
      mention,
      this.ofNames(
        "namesInFile",
        used,
        (names, first) => `names ${names}, which ${posix.basename(this.fileWith(first) ?? "")} has`,
      ),
      ofOverlap("pathWords", this.byPath.get(document), "the path"),
    ];
  }

  private ofDiff(memory: Memory, document: number, diff: Diff): (Signal | undefined)[] {
    const names = codeNamesOf(memory.content);
    const removed = names.filter((name) => diff.removed.has(name) && !diff.added.has(name));
    const gone = removed.filter((name) => isCompound(name) && !this.fileWith(name));
    const lessened = this.ofNames(
      "removedName",
      removed,
      (shown) => `names ${shown}, of which this change removes a use`,
      diff.removed,
    );
    const path = memory.mentions?.find(
      ({ kind, paths }) => kind === "path" && paths.some((each) => diff.formerPaths.has(each)),
    );
    const anchor = memory.anchors.find((each) => isInFile(each) && isStale(each) && diff.lines.has(each.path));
    return [
      ofOverlap("diffWords", this.byDiff.get(document), "the change"),
      path
        ? {
            name: "removedName",
            strength: 1,
            reason: `names ${path.name}, which this change ${path.newName ? "renames" : "removes"}`,
            spot: { path: path.newName ?? path.paths[0] ?? "" },
          }
        : gone[0] !== undefined
          ? {
              name: "removedName",
              strength: Math.min(1, 0.4 + (lessened?.strength ?? 0)),
              reason: `names \`${gone[0]}\`, which this change removes`,
              spot: diff.removed.get(gone[0]),
            }
          : lessened && { ...lessened, strength: lessened.strength / 2 },
      this.ofNames(
        "addedName",
        names.filter((name) => diff.added.has(name)),
        (shown) => `names ${shown}, which this change writes`,
        diff.added,
      ),
      anchor && {
        name: "changedAnchor",
        strength: 1,
        reason: "this change edits the code that it is anchored to",
        spot: { path: anchor.path, line: anchor.startLine },
      },
    ];
  }

  /** A name counts for less if it is a plain word, or if many memories have it. */
  private ofNames(
    name: Signal["name"],
    names: string[],
    describe: (shown: string, first: string) => string,
    spots?: Map<string, Spot>,
  ): Signal | undefined {
    if (names.length === 0) return undefined;
    const weightOf = (each: string) => (isCompound(each) ? 1 : 0.3) / Math.sqrt(this.nameCounts.get(each) ?? 1);
    const [first = "", second] = names.sort((a, b) => weightOf(b) - weightOf(a));
    const shown = `\`${first}\`${second ? ` and \`${second}\`` : ""}`;
    return {
      name,
      strength: 1 - 1 / (1 + sum(names.map(weightOf))),
      reason: describe(shown, first),
      spot: spots?.get(first),
    };
  }

  private fileWith(name: string): string | undefined {
    if (!this.wordsInFiles) {
      const { files } = this.given;
      const main = files.filter((path) => !isSecondary(path));
      this.wordsInFiles = new Map();
      for (const path of (main.length > 0 ? main : files).slice(0, MAX_FILES_READ).toReversed())
        for (const word of codeWordsOf(this.workspace.files.read(path) ?? "")) this.wordsInFiles.set(word, path);
    }
    return this.wordsInFiles.get(name);
  }
}

const diffOverlaps = new WeakMap<Diff, Map<number, Overlap>>();

/** A word that many changed lines have counts for more. */
export function overlapsWith(index: SearchIndex, diff: Diff): Map<number, Overlap> {
  return cached(diffOverlaps, diff, () =>
    overlapsOf(
      index,
      Array.from(diff.terms, ([term, { word, lines, path, line }]) => ({
        term,
        word,
        weight: lines / (lines + 1.5),
        spot: { path, line },
      })),
    ),
  );
}

function ofOverlap(name: Signal["name"], overlap: Overlap | undefined, what: string): Signal | undefined {
  const words = overlap?.shared
    .slice(0, WORDS_IN_A_REASON)
    .map(({ word }) => word)
    .join(", ");
  return (
    overlap && {
      name,
      strength: overlap.strength,
      reason: `shares ${words ?? ""} with ${what}`,
      spot: overlap.shared[0]?.spot.line ? overlap.shared[0].spot : undefined,
    }
  );
}

/** Of the file's name and its own folder's. */
function termsOfPath(path: string): WeightedTerm[] {
  return wordsOf(
    path
      .replace(/\.\w+$/, "")
      .split("/")
      .slice(-2)
      .join(" "),
  )
    .filter(({ kind, term }) => kind !== "stop" && !USUAL_PATH_WORDS.has(term))
    .map(({ term, text }) => ({ term, word: text, weight: 1, spot: { path } }));
}

const codeNames = createCache<string, string[]>(10_000);
const NO_NAMES: string[] = [];

/** The words of a text that are code: those in backticks, and the compound ones. */
function codeNamesOf(content: string): string[] {
  return cached(codeNames, content, () => {
    if (!content.includes("`") && !isCompound(content)) return NO_NAMES;
    const quoted = codeWordsOf(content.match(/`[^`\n]+`/g)?.join(" ") ?? "");
    return [...new Set([...quoted, ...codeWordsOf(content).filter(isCompound)])];
  });
}
