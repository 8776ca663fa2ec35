import * as z from "zod";
import type { Evidence } from "../evidence/evidence";
import { countUses } from "../lifecycle/expiry";
import { typeSchema } from "../memories/fields";
import { fileReadBy } from "../rules/readers";
import { validate } from "../validate";
import { findWork } from "../work/lookup";
import type { Workspace } from "../workspace";
import { candidatesFor, followed, type Candidate } from "./candidates";
import { withEvidence } from "./evidence";
import { DEFAULT_BUDGET, isForWantOfRoom } from "./explain";
import { entryOf, headingOf, renderPack, TITLE } from "./render";
import { fitBriefing, needsOf } from "./task";

const LEAST_PREFIX_TOKENS = 4;
const MOST_MISSES = 10;

const inputSchema = z.object({
  files: z.array(z.string()).optional(),
  question: z.string().optional(),
  stage: z.string().optional(),
  modules: z.array(z.string()).optional(),
  budget: z.int("must be a whole number of tokens").min(1, "must be at least 1").default(DEFAULT_BUDGET),
  selection: z.object({ file: z.string(), startLine: z.int(), endLine: z.int() }).optional(),
  /** An id or a title. Its briefing goes first, and its files, words and stage are added to the request. */
  task: z.string().optional(),
  /** Also gives the notes and plans of agents that nobody has approved. */
  withDrafts: z.boolean().optional(),
  types: z.array(typeSchema).optional(),
  /** It reaches no model, so it counts as no use. */
  preview: z.boolean().optional(),
  reader: z.string().optional(),
  from: z.string().optional(),
});

export interface Pack {
  markdown: string;
  /** In the o200k encoding. Never more than the budget. */
  tokens: number;
  /** Memories, and with a task also the parts of its briefing, under the ids of the task and what it is in. */
  included: { id: string; reason: string }[];
  omitted: { id: string; reason: string }[];
  /** The supporting material that follows the memories, if there is any. */
  evidence?: Evidence[];
  /** The included and the omitted memories themselves, for a front end that shows them. Only the included are sure to have their anchors followed. */
  memories: Candidate[];
}

/** Fits what is relevant into a budget. A memory that does not fit is skipped, never cut, and does not stop the rest. */
export function assemblePack(workspace: Workspace, input: z.input<typeof inputSchema>): Pack {
  const { budget, preview, withDrafts, types: wanted, ...given } = validate(inputSchema, input);
  const task = given.task === undefined ? undefined : findWork(workspace.store, given.task, "task");
  const needs = task && needsOf(workspace, task);
  const request = needs
    ? {
        ...given,
        task: task.id,
        files: [...(given.files ?? []), ...needs.files],
        question: `${given.question ?? ""}\n${needs.question}`,
      }
    : given;
  const { candidates, nearMisses } = candidatesFor(workspace, request, budget);
  // A long briefing leaves room for the critical memories.
  const critical = task ? candidates.filter(({ priority }) => priority === "critical") : [];
  const reserved =
    critical.length > 0
      ? Math.min(budget / 2, workspace.countTokens(renderPack(critical.map((memory) => followed(workspace, memory)))))
      : 0;
  const briefing = task ? fitBriefing(workspace, task, Math.floor(budget - reserved), withDrafts) : undefined;
  const opening = briefing?.markdown ?? "";
  const chosen: Candidate[] = [];
  const omitted: Pack["omitted"] = [];
  const misses: number[] = [];
  const headings = new Set<string>();
  let room = budget - (opening ? workspace.countTokens(opening) : 0);
  for (const candidate of candidates.filter(({ type }) => wanted?.includes(type) ?? true)) {
    const objection = objectionTo(workspace, candidate, request.reader);
    const memory = !objection && isWorthTrying(candidate.content, room, misses) && followed(workspace, candidate);
    const heading = memory ? headingOf(memory) : "";
    const text =
      memory && (chosen.length === 0 ? TITLE : "") + (headings.has(heading) ? "" : heading) + entryOf(memory);
    const tokens = text ? workspace.countTokens(text) : Infinity;
    if (memory && tokens <= room) {
      room -= tokens;
      headings.add(heading);
      chosen.push(memory);
    } else {
      if (memory) misses.push(Buffer.byteLength(memory.content));
      omitted.push({ id: candidate.id, reason: objection ?? `does not fit in the ${room} tokens left` });
    }
  }

  // Tokens can merge or split where two parts meet, so the whole has the last word.
  let markdown = opening + renderPack(chosen);
  let tokens = workspace.countTokens(markdown);
  while (chosen.length > 0 && tokens > budget) {
    omitted.unshift({ id: chosen.pop()?.id ?? "", reason: "does not fit in the budget" });
    markdown = opening + renderPack(chosen);
    tokens = workspace.countTokens(markdown);
  }
  omitted.push(...nearMisses.map(({ id, reasons }) => ({ id, reason: `only ${reasons.join()} in the question` })));
  // Evidence never takes room that a memory could have had.
  const isFull = wanted !== undefined || omitted.some(isForWantOfRoom);
  const { markdown: whole, evidence } = withEvidence(
    workspace,
    markdown,
    isFull ? "" : (request.question ?? ""),
    budget,
  );
  if (!preview) countUses(workspace, chosen);
  const shown = new Map(chosen.map((memory) => [memory.id, memory]));
  const included = chosen.map(({ id, reasons }) => ({ id, reason: reasons.join("; ") }));
  return {
    markdown: whole,
    tokens: whole === markdown ? tokens : workspace.countTokens(whole),
    ...(evidence.length > 0 && { evidence }),
    included: [...(briefing?.included ?? []), ...included],
    omitted: [...(briefing?.omitted ?? []), ...omitted],
    memories: [...candidates, ...nearMisses].map((memory) => shown.get(memory.id) ?? memory),
  };
}

/**
 * Each word is at least one token, as are the dash and the parts of the id before them. `misses` has the sizes of those
 * that were counted and did not fit. Once they are many, hundreds more like them are not counted too.
 */
function isWorthTrying(content: string, room: number, misses: number[]): boolean {
  if (misses.length >= MOST_MISSES && Buffer.byteLength(content) >= Math.min(...misses)) return false;
  const word = /\S+/g;
  let tokens = LEAST_PREFIX_TOKENS;
  while (tokens <= room && word.test(content)) tokens++;
  return tokens <= room;
}

function objectionTo(workspace: Workspace, memory: Candidate, reader = ""): string | undefined {
  if (memory.status === "candidate") return "is a candidate, which applies to nothing yet";
  const file = fileReadBy(workspace, reader, memory);
  return file && `is in ${file}, which ${reader} reads by itself`;
}
