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
