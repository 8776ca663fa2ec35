import { sum } from "../../base/lists";
import { isWarning } from "../../model/memories/vocabulary";
import type { Ports } from "../../ports/workspace";
import { NEARNESS, type Placed } from "./order";
import { phraseSignals, phraseTest } from "./phrases";
import { type Circumstances, type Signal, SignalReader, WEIGHTS } from "./signals";

/** The nearness of a memory that does not apply to the files. */
export const ELSEWHERE = NEARNESS.project + 1;

const PRIORITY_SCORES = { normal: 0, important: 1, critical: 2 };
const WARNING_SCORE = 0.03;
const CONFIDENCE_SCORE = 0.02;
/** Phrases are compared for this many of the best, since that means reading their words. */
const MAX_COMPARED = 300;
/** A signal from this strength on shows by itself that a memory is about what is at hand. */
const TELLING: Partial<Record<Signal["name"], number>> = {
  mention: 0,
  namesInFile: 0.3,
  pathWords: 0.45,
  diffWords: 0.25,
  removedName: 0.2,
  addedName: 0.2,
  changedAnchor: 0,
};

export interface Score {
  score: number;
  /** The weightiest first. */
  signals: Signal[];
  /** Whether more than its scope ties it to the files or the diff. */
  isAbout: boolean;
}

/**
 * Scores memories against some files, a question and a diff, adds the score to each entry, and sorts them. Those
 * that score the same stay in the order in which they are given.
 */
export function scoreAll<T extends Pick<Placed, "memory" | "nearness">>(
  workspace: Ports<"files" | "search">,
  entries: T[],
  given: Circumstances,
): (T & Score)[] {
  const reader = new SignalReader(
    workspace,
    given,
    entries.map(({ memory }) => memory),
  );
  const byScore = (a: Score, b: Score) => b.score - a.score;
  const scored = entries
    .map((entry) => {
      const signals = reader.read(entry.memory);
      const isAbout = signals.some(({ name, strength }) => strength >= (TELLING[name] ?? Infinity));
      return Object.assign(entry, { signals, isAbout, score: standingOf(entry) + sum(signals.map(worthOf)) });
    })
    .sort(byScore);
  const mayHavePhrase = phraseTest(workspace.search.index({}), given.question?.text ?? "");
  const compared = scored
    .slice(0, MAX_COMPARED)
    .filter(({ memory }) => given.diff ?? mayHavePhrase(reader.documents.get(memory.id) ?? 0));
  phraseSignals(
    compared.map(({ memory }) => memory),
    given,
  ).forEach((signals, place) => {
    const entry = compared[place];
    entry?.signals.push(...signals);
    if (entry) entry.score += sum(signals.map(worthOf));
  });
  for (const { signals } of scored) signals.sort((a, b) => worthOf(b) - worthOf(a));
  return scored.sort(byScore);
}

export function worthOf({ name, strength }: Signal): number {
  return WEIGHTS[name] * strength;
}

/** What a memory scores for where it applies, and for what it is. Its nearness weighs more than its type or confidence. */
function standingOf({ memory, nearness }: Pick<Placed, "memory" | "nearness">): number {
  return (
    nearnessScore(nearness) +
    PRIORITY_SCORES[memory.priority] +
    WARNING_SCORE * Number(isWarning(memory.type)) +
    CONFIDENCE_SCORE * memory.weight
  );
}

/** A mention is nearer than a folder too, but has a signal of its own. */
function nearnessScore(nearness: number): number {
  if (nearness <= NEARNESS.file) return nearness === NEARNESS.lines ? 4.5 : 4;
  if (nearness === NEARNESS.mention) return 0.9;
  if (nearness < NEARNESS.module) return 0.2 + 1.2 * (NEARNESS.module - nearness);
  return nearness === NEARNESS.module ? 0.2 : nearness === NEARNESS.project ? 0 : -0.7;
}
