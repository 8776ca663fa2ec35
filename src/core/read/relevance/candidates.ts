import { termDefinedBy, usesOfTerm } from "../../analysis/words/glossary";
import { cached } from "../../base/cache";
import type { Memory, StoredMemory } from "../../model/memories/memory";
import { isVisibleTo } from "../../model/memories/vocabulary";
import type { FollowPorts, Ports, PresentPorts, SearchPorts } from "../../ports/workspace";
import { type Applicable, applicableTo } from "../applicable/applicable";
import { followAll } from "../following/follow";
import { isExpired } from "../memories/expiry";
import { LIBRARIES } from "../memories/library";
import { present } from "../memories/present";
import { currentTask, projectOf } from "../work/lookup";
import { answersTo } from "./answers";
import { reasonOf } from "./matches";
import { compareApplicable } from "./order";

/** A share of the best match's score. */
const STRONG = 0.6;
const MAX_STRONG = 8;

const glossaries = new WeakMap<object, StoredMemory[]>();

export interface PackRequest {
  files?: string[];
  question?: string;
  stage?: string;
  modules?: string[];
  /** The lines in hand, whose memories go in before the rest of their file's. */
  selection?: { file: string; startLine: number; endLine: number };
  /** The id of the task that the pack is for. */
  task?: string;
  /** The agent that the pack is for. */
  reader?: string;
  from?: string;
}

export interface Candidate extends Memory {
  reasons: string[];
}

/**
 * All that is relevant, in the order that it should go in: the critical, what is on the selection, the best answers,
 * what applies to the files, other answers, and what merely applies everywhere. `nearMisses` are not quite relevant.
 * Most will not fit, so their anchors may be as they were recorded: `followed` completes one.
 */
export function candidatesFor(
  workspace: PresentPorts & FollowPorts & SearchPorts & Ports<"currentTask" | "modules" | "work">,
  request: PackRequest,
  budget: number,
) {
  const { question = "", reader = "", selection } = request;
  const { answers, hasMore, nearMisses } = answersTo(workspace, question, { reader }, budget);
  const applicable = applying(workspace, request).filter(
    // A whole glossary would pad every pack.
    (memory) => isVisibleTo(memory.namespace, reader) && !(memory.scope === "project" && termDefinedBy(memory)),
  );
  const found = new Map<string, Candidate>(applicable.map((memory) => [memory.id, memory]));
  const tiers = new Map<string, number>();
  for (const { id, scope, priority } of applicable) if (scope === "project" && priority === "normal") tiers.set(id, 1);
  answers.forEach((match, place) => {
    const { id } = match.memory;
    const candidate =
      found.get(id) ?? Object.assign(present(workspace, match.memory), { reasons: new Array<string>() });
    if (place < MAX_STRONG && match.score >= STRONG * (answers[0]?.score ?? 0)) tiers.set(id, place - MAX_STRONG);
    else tiers.delete(id);
    candidate.reasons.push(`${reasonOf(match)} ${match.margin === undefined ? "in" : "to"} the question`);
    found.set(id, candidate);
  });
  for (const entry of question.trim() ? glossaryOf(workspace) : []) {
    if (usesOfTerm(entry, question).length === 0 || isExpired(workspace, entry)) continue;
    const reasons = [`defines "${termDefinedBy(entry) ?? ""}", which the question uses`];
    found.set(entry.id, { ...present(workspace, entry), reasons });
    tiers.set(entry.id, -0.5);
  }
  for (const { id, matched } of selection ? applicable : []) {
    const isSelected = matched.some(
      ({ path, startLine = 0, endLine = 0 }) =>
        path === selection?.file && startLine <= selection.endLine && endLine >= selection.startLine,
    );
    if (isSelected) tiers.set(id, -MAX_STRONG - 1);
  }
  const task = request.task === undefined ? currentTask(workspace) : workspace.work.get(request.task);
  const projectId = task && projectOf(workspace, task)?.id;
  for (const { id, project, namespace } of task ? [...found.values()] : []) {
    const library = Object.keys(LIBRARIES).indexOf(namespace);
    if (project && project !== projectId) found.delete(id);
    // A task's patterns, then its practices, come before its files' memories, unless they merely apply everywhere.
    else if (request.task && library >= 0 && (project ?? tiers.get(id) !== 1)) tiers.set(id, library - 2 * MAX_STRONG);
  }
  const isCritical = ({ priority }: Candidate) => Number(priority === "critical");
  const tierOf = ({ id }: Candidate) => tiers.get(id) ?? 0;
  const candidates = [...found.values()].sort((a, b) => isCritical(b) - isCritical(a) || tierOf(a) - tierOf(b));
  return {
    candidates,
    /** Where the answers that were not read would stand, if there are any. */
    unreadAt: hasMore ? candidates.findLastIndex((candidate) => tierOf(candidate) <= 0) + 1 : undefined,
    nearMisses: nearMisses
      .filter(({ memory }) => !found.has(memory.id))
      .map((match): Candidate => ({ ...present(workspace, match.memory), reasons: [reasonOf(match)] })),
  };
}

export function followed(workspace: FollowPorts & Ports<"memories">, candidate: Candidate): Candidate {
  if (candidate.anchors.every(({ state }) => state)) return candidate;
  const stored = workspace.memories.get(candidate.id)?.anchors ?? [];
  return { ...candidate, anchors: followAll(workspace, stored).map(({ now }) => now) };
}

function glossaryOf(workspace: Ports<"fold" | "memories">) {
  return cached(glossaries, workspace.fold.revision, () => workspace.memories.list({ namespace: "glossary" }).memories);
}

function applying(
  workspace: PresentPorts & FollowPorts & Ports<"currentTask" | "modules" | "work">,
  { files = [], stage, modules, task, from }: PackRequest,
): Applicable[] {
  const perFile = (files.length > 0 ? files : [undefined]).flatMap((file) =>
    applicableTo(workspace, { stage, modules, task, from, file }, false),
  );
  // One file's memories are in order already, with their modules' pins in theirs.
  if (files.length <= 1) return perFile;
  perFile.sort((a, b) => compareApplicable(a, b));
  const merged = new Map<string, Applicable>();
  for (const memory of perFile) {
    const first = merged.get(memory.id) ?? memory;
    const reasons = [...new Set([...first.reasons, ...memory.reasons])];
    merged.set(memory.id, { ...first, reasons });
  }
  return [...merged.values()];
}
