import * as z from "zod";
import { enforceLimit, LIMITS } from "../../base/limits";
import { validate } from "../../base/validate";
import { typeSchema } from "../../model/memories/fields";
import type { FollowPorts, Ports, Workspace } from "../../ports/workspace";
import { countUses } from "../../read/memories/expiry";
import { Fitting } from "../../read/relevance/budget";
import { type Candidate, candidatesFor, followed } from "../../read/relevance/candidates";
import { findWork } from "../../read/work/lookup";
import { withEvidence } from "./evidence";
import { DEFAULT_BUDGET, didNotFit, type Pack } from "./pack";
import { addedText, renderPack } from "./render";
import { fitBriefing, needsOf } from "./task";

/**
 * How many matches are read, as a multiple of the budget. A task reads more, because patterns among them go in first.
 * `far` is a second try, for when the best matches were too long or excluded and left much of the budget empty.
 */
const REACH = { usual: 1, forTask: 4, far: 16 };
const SPARE_SHARE = 0.1;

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

/** Fits what is relevant into a budget. A memory that does not fit is skipped, never cut, and does not stop the rest. */
export function assemblePack(workspace: Workspace, input: z.input<typeof inputSchema>): Pack {
  const { budget, preview, withDrafts, types: wanted, ...given } = validate(inputSchema, input);
  enforceLimit("The request", given.files?.length ?? 0, LIMITS.filesInRequest, "files");
  const task = given.task === undefined ? undefined : findWork(workspace, given.task, "task");
  const needs = task && needsOf(workspace, task);
  const request = needs
    ? {
        ...given,
        task: task.id,
        files: [...(given.files ?? []), ...needs.files],
        question: `${given.question ?? ""}\n${needs.question}`,
      }
    : given;
  const choose = (reach: number) => {
    const { candidates, nearMisses, unreadAt } = candidatesFor(workspace, request, reach * budget);
    const briefing = task && fitBriefing(workspace, task, roomBeside(workspace, candidates, budget), withDrafts);
    const opening = briefing?.markdown ?? "";
    const fitting = new Fitting(
      workspace,
      budget - (opening ? workspace.countTokens(opening) : 0),
      addedText,
      request.reader,
    );
    const isWanted = ({ type }: Candidate) => wanted?.includes(type) ?? true;
    fitting.offer(candidates.slice(0, unreadAt).filter(isWanted));
    const mayLackAnswers = unreadAt !== undefined && fitting.room > budget * SPARE_SHARE;
    fitting.offer(candidates.slice(unreadAt ?? candidates.length).filter(isWanted));
    return { candidates, nearMisses, briefing, opening, fitting, mayLackAnswers };
  };
  const first = choose(task ? REACH.forTask : REACH.usual);
  const { candidates, nearMisses, briefing, opening, fitting } = first.mayLackAnswers ? choose(REACH.far) : first;
  const { chosen, omitted } = fitting;

  // Tokens can merge or split where two entries meet, so the whole text is counted again.
  let markdown = opening + renderPack(chosen);
  let tokens = workspace.countTokens(markdown);
  while (chosen.length > 0 && tokens > budget) {
    omitted.unshift({ id: chosen.pop()?.id ?? "", reason: "does not fit in the budget" });
    markdown = opening + renderPack(chosen);
    tokens = workspace.countTokens(markdown);
  }
  omitted.push(...nearMisses.map(({ id, reasons }) => ({ id, reason: `only ${reasons.join()} in the question` })));
  // Evidence never takes room that a memory could have had.
  const isFull = wanted !== undefined || omitted.some(didNotFit);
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

/** The tokens that a task's briefing may take. It leaves room for the critical memories. */
function roomBeside(
  workspace: FollowPorts & Ports<"countTokens" | "memories">,
  candidates: Candidate[],
  budget: number,
): number {
  const critical = candidates.filter(({ priority }) => priority === "critical");
  if (critical.length === 0) return budget;
  const tokens = workspace.countTokens(renderPack(critical.map((memory) => followed(workspace, memory))));
  return Math.floor(budget - Math.min(budget / 2, tokens));
}
