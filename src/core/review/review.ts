import { HoldfastError } from "../errors";
import type { Workspace } from "../workspace";
import { conflictItems } from "./conflicts";
import type { OpenItem, ReviewItem } from "./item";
import { mergeItems } from "./merges";
import { proposalItems } from "./proposals";

export function listReview(workspace: Workspace): { items: ReviewItem[] } {
  return { items: openItems(workspace).map(describe) };
}

/** Takes one of an item's choices, counted from 1. */
export function settle(workspace: Workspace, input: { id: string; choice: number }): { item: ReviewItem } {
  const [item, other] = openItems(workspace).filter(({ id }) => input.id !== "" && id.startsWith(input.id));
  if (!item)
    throw new HoldfastError("not-found", `Nothing in Review has the id ${input.id}. It may be settled already.`);
  if (other) throw new HoldfastError("invalid", `The id ${input.id} is ambiguous. Give more of it.`);
  const choice = item.choices[input.choice - 1];
  if (!choice) throw new HoldfastError("invalid", `The choice must be a number from 1 to ${item.choices.length}.`);
  choice.take(workspace);
  return { item: describe(item) };
}

function openItems(workspace: Workspace): OpenItem[] {
  return [...conflictItems(workspace), ...mergeItems(workspace.store), ...proposalItems(workspace)];
}

function describe(item: OpenItem): ReviewItem {
  return { ...item, choices: item.choices.map(({ label, detail }) => ({ label, detail })) };
}
