import { sum } from "../../base/lists";
import { isWarning } from "../../model/memories/vocabulary";
import type { Ports } from "../../ports/workspace";
import { DiffSignals } from "./diff-signals";
import { FileSignals } from "./file-signals";
import { inOrder, NEARNESS, type Placed } from "./order";
import { phraseSignals, phraseTest } from "./phrases";
import { isStrong, type Signal, weightedStrength } from "./signal";
import { SignalReader, type Situation } from "./signals";
import { TreeTies } from "./ties";

const PRIORITY_SCORES = { normal: 0, important: 1, critical: 2 };
const WARNING_SCORE = 0.03;
const CONFIDENCE_SCORE = 0.02;
/** Phrases are compared for this many of the best, since that means reading their words. */
const MAX_COMPARED = 300;

export interface Score extends Pick<Placed, "score"> {
  /** The weightiest first. */
  signals: Signal[];
  /** Whether it has enough in common with the files or the diff for a pack, which somebody has asked for. */
  isAbout: boolean;
}

/** Adds its signals to each entry, and puts them in order. Only a question or a diff gives them a score. */
export function rank<T extends Placed>(
  workspace: Ports<"files" | "names" | "search" | "sources">,
  entries: T[],
  situation: Situation,
  ties = new TreeTies(workspace),
): (T & Score)[] {
  const memories = entries.map(({ memory }) => memory);
  const inFiles = new FileSignals(workspace.files, ties, situation.files, entries);
  const inDiff = situation.diff && new DiffSignals(workspace, situation.diff, inFiles, (name) => ties.rarityOf(name));
  const reader = new SignalReader(workspace, situation, memories);
  const scored = entries.map((entry) => {
    const { signals } = inFiles.addTo(entry);
    signals.push(
      ...reader.read(entry.memory),
      ...(inDiff?.read(entry.memory).filter((each) => each !== undefined) ?? []),
    );
    return Object.assign(entry, { signals, isAbout: signals.some((signal) => !!signal.evidence || isStrong(signal)) });
  });

  const question = situation.question?.text.trim() ?? "";
  if (question || situation.diff) {
    for (const entry of scored) entry.score = baseScore(entry) + sum(entry.signals.map(weightedStrength));
    const mayHavePhrase = phraseTest(workspace.search.index({}), question);
    const compared = inOrder(scored)
      .slice(0, MAX_COMPARED)
      .filter(({ memory }) => situation.diff ?? mayHavePhrase(reader.documents.get(memory.id) ?? 0));
    const phrases = phraseSignals(
      compared.map(({ memory }) => memory),
      situation,
    );
    for (const [place, entry] of compared.entries()) {
      entry.signals.push(...(phrases[place] ?? []));
      entry.score = baseScore(entry) + sum(entry.signals.map(weightedStrength));
    }
  }
  for (const { signals } of scored) signals.sort((a, b) => weightedStrength(b) - weightedStrength(a));
  return inOrder(scored);
}

/** What a memory scores for where it applies, and for what it is. Its nearness weighs more than its type or confidence. */
function baseScore({ memory, nearness }: Placed): number {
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
