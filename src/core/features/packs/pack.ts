import { oneLine } from "../../base/text/plain";
import type { Candidate } from "../../read/relevance/candidates";
import type { Evidence } from "../evidence/evidence";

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

export const DEFAULT_BUDGET = 2000;

export function didNotFit({ reason }: Pack["omitted"][number]): boolean {
  return /does not fit in the (budget|\d+ tokens left)$/.test(reason);
}

export const UNRELATED = "is neither on these files nor about this task";

/** How many more memories there are, and how to ask for them. It is empty if there are none. */
export function noteOn(omitted: Pack["omitted"]): string {
  const [tight, unrelated] = [
    omitted.filter(didNotFit).length,
    omitted.filter(({ reason }) => reason === UNRELATED).length,
  ];
  const notes = [
    tight > 0 && `${tight} more did not fit: raise the budget.`,
    unrelated > 0 &&
      `${unrelated} more ${unrelated === 1 ? "is" : "are"} on other subjects: search, or ask a question.`,
  ].filter(Boolean);
  return notes.length > 0 ? `\n${notes.join(" ")}\n` : "";
}

/** Why a pack is empty. */
export function describeEmptyPack({ omitted }: Pick<Pack, "omitted">): string {
  const read = omitted.flatMap(({ reason }) => /^is in (.*), which .* reads by itself$/.exec(reason)?.[1] ?? []);
  const files = [...new Set(read)];
  const known = `The rules that apply here are in ${oneLine(files.slice(0, 5).join(", "))}${files.length > 5 ? " and other files" : ""}, which you read yourself.`;
  const rest = noteOn(omitted).trim();
  return [
    read.length > 0
      ? known
      : rest
        ? omitted.some(didNotFit)
          ? "No memory fits."
          : "No memory is about this."
        : "No memories apply.",
    rest,
  ]
    .filter(Boolean)
    .join(" ");
}
