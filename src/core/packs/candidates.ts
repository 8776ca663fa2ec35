import { compareApplicable, memoriesFor, type Applicable } from "../matching/applicable";
import type { Memory } from "../memories/memory";
import { presentFollowed } from "../memories/present";
import { parseQuery } from "../search/query";
import { rank } from "../search/rank";
import { bestMatches, reasonOf, type Match } from "../search/search";
import type { Workspace } from "../workspace";

/** Shares of the best match's score. */
const STRONG = 0.6;
const RELEVANT = 0.3;
const MOST_STRONG = 8;

export interface PackRequest {
  files?: string[];
  question?: string;
  stage?: string;
  modules?: string[];
  from?: string;
}

export interface Candidate extends Memory {
  reasons: string[];
}

/** All that is relevant, in the order that it should go in: the critical, the best answers, what applies, other answers. */
export function candidatesFor(workspace: Workspace, request: PackRequest, mostAnswers: number): Candidate[] {
  const answers = answersTo(workspace, request.question ?? "", mostAnswers);
  const found = new Map<string, Candidate>(applying(workspace, request).map((memory) => [memory.id, memory]));
  const tiers = new Map<string, number>();
  answers.forEach((match, place) => {
    const { id } = match.memory;
    const candidate = found.get(id) ?? { ...presentFollowed(workspace, match.memory), reasons: [] };
    if (place < MOST_STRONG && match.score >= STRONG * (answers[0]?.score ?? 0)) tiers.set(id, place - MOST_STRONG);
    found.set(id, { ...candidate, reasons: [...candidate.reasons, `${reasonOf(match)} in the question`] });
  });
  const isCritical = ({ priority }: Candidate) => Number(priority === "critical");
  return [...found.values()].sort(
    (a, b) => isCritical(b) - isCritical(a) || (tiers.get(a.id) ?? 0) - (tiers.get(b.id) ?? 0),
  );
}

function applying(workspace: Workspace, { files = [], question, ...situation }: PackRequest): Applicable[] {
  const perFile = (files.length > 0 ? files : [undefined]).flatMap(
    (file) => memoriesFor(workspace, { ...situation, file }).memories,
  );
  // One file's memories are in order already, with their modules' pins in theirs.
  if (files.length > 1) perFile.sort((a, b) => compareApplicable(a, b));
  const merged = new Map<string, Applicable>();
  for (const memory of perFile) {
    const first = merged.get(memory.id) ?? memory;
    const reasons = [...new Set([...first.reasons, ...memory.reasons])];
    merged.set(memory.id, { ...first, reasons });
  }
  return [...merged.values()];
}

/** One word in common with a long question is chance, so it does not make a memory relevant. */
function answersTo(workspace: Workspace, question: string, most: number): Match[] {
  const { index } = workspace.store;
  // The space says that the last word is finished.
  const concepts = parseQuery(index, `${question} `, true);
  const asked = concepts.filter(({ counts }) => counts).length;
  const hits = rank(index, concepts).filter(({ matched }) => {
    const words = matched.filter(({ counts }) => counts).length;
    return asked === 0 || words >= 2 || (words === 1 && (asked <= 3 || matched.length >= 3));
  });
  const matches = bestMatches(workspace, hits, {}, most);
  return matches.filter(({ score }) => score >= RELEVANT * (matches[0]?.score ?? 0));
}
