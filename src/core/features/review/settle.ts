import { ambiguousId, HoldfastError } from "../../base/errors";
import { oneLine } from "../../base/text/plain";
import type { Workspace } from "../../ports/workspace";
import { idPrefix } from "../../read/memories/lookup";
import { groupsOf } from "./groups";
import { type OpenItem, type ReviewItem, STILL_TRUE } from "./item";
import { listReview, openItems, withoutActions } from "./review";

/** For these kinds the editor has a button for "Still true", or else for the first choice. */
const KINDS_WITH_DEFAULT: ReviewItem["kind"][] = ["stale", "expired", "duplicate", "unverified"];

/** Takes one of an item's choices, counted from 1. */
export function settle(
  workspace: Workspace,
  input: { id: string; choice: number; comment?: string },
): { item: ReviewItem } {
  return take(workspace, findItem(workspace, input.id), input.choice, input.comment);
}

/**
 * Takes the same choice for each item of a group. Both are named by the start of their words, since the choices of two items
 * need not have the same numbers. The items that lack it are `left`.
 */
export function settleGroup(workspace: Workspace, input: { group: string; choice: string; comment?: string }) {
  const all = openItems(workspace, false);
  const groups = groupsOf(all);
  const title = oneStartingWith(
    input.group,
    "group in Review",
    groups.map((group) => group.title),
  );
  const items = groups.find((group) => group.title === title)?.items ?? [];
  const label = oneStartingWith(
    input.choice,
    `choice under "${title}"`,
    items.flatMap(({ choices }) => choices.map((choice) => choice.label)),
  );
  const settled: ReviewItem[] = [];
  const left: ReviewItem[] = [];
  const touched = new Set<string | undefined>();
  for (const item of items) {
    const number = item.choices.findIndex((choice) => choice.label === label) + 1;
    const ids = item.memoryIds ?? [item.memoryId].filter(Boolean);
    // An item about a memory that an earlier one has changed may no longer mean what it did.
    if (number === 0 || ids.some((id) => touched.has(id))) left.push(withoutActions(item));
    else settled.push(take(workspace, item, number, input.comment).item);
    if (number > 0) for (const id of ids) touched.add(id);
  }
  return { group: title, choice: label, settled, left };
}

function oneStartingWith(given: string, what: string, all: string[]): string {
  const [names, start] = [[...new Set(all)], given.trim().toLowerCase()];
  const exact = names.filter((name) => name.toLowerCase() === start);
  const [found, other] =
    exact.length > 0 ? exact : names.filter((name) => start && name.toLowerCase().startsWith(start));
  if (found !== undefined && other === undefined) return found;
  const known =
    names
      .slice(0, 10)
      .map((name) => `"${oneLine(name, 60)}"`)
      .join(", ") || "none";
  throw new HoldfastError(
    "invalid",
    `${found ? "More than one" : "No"} ${what} starts with "${given}". There are: ${known}.`,
  );
}

/** Verifies, renews or merges, according to the item's kind. */
export function settleWithDefault(workspace: Workspace, { id }: { id: string }): { item: ReviewItem } {
  const item = findItem(workspace, id);
  if (KINDS_WITH_DEFAULT.includes(item.kind))
    return take(
      workspace,
      item,
      Math.max(
        0,
        item.choices.findIndex(({ label }) => label === STILL_TRUE),
      ) + 1,
    );
  throw new HoldfastError("invalid", "This item has no default choice. Open it, and pick one.");
}

/** An item with its choices numbered as `settle` takes them. Undefined once it is settled. */
export function findReviewItem(workspace: Workspace, { id }: { id?: string }) {
  const item = listReview(workspace, { quick: true }).items.find((each) => each.id === id);
  return {
    item: item && { ...item, choices: item.choices.map((choice, index) => ({ ...choice, number: index + 1 })) },
  };
}

function findItem(workspace: Workspace, id: string): OpenItem {
  const prefix = idPrefix(id);
  const matching = (quick: boolean) => openItems(workspace, quick).filter((item) => item.id.startsWith(prefix));
  // The quick list may lack items, so it cannot show that a short prefix is unique.
  const known = prefix.length >= 8 ? matching(true) : [];
  const [item, other] = known.length > 0 ? known : matching(false);
  if (!item) throw new HoldfastError("not-found", `Nothing in Review has the id ${id}. It may be settled already.`);
  if (other) throw ambiguousId(id);
  return item;
}

function take(workspace: Workspace, item: OpenItem, number: number, comment?: string): { item: ReviewItem } {
  const choice = item.choices[number - 1];
  if (!choice) throw new HoldfastError("invalid", `The choice must be a number from 1 to ${item.choices.length}.`);
  choice.take(workspace, comment);
  return { item: withoutActions(item) };
}
