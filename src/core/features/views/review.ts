import type { Problem } from "../../ports/store";
import type { Workspace } from "../../ports/workspace";
import { diagnose } from "../recovery/doctor";
import { groupsOf } from "../review/groups";
import type { ReviewItem } from "../review/item";
import { listReview } from "../review/review";

const MAX_IN_A_GROUP = 100;
const MAX_ITEMS = 500;

export interface ReviewView {
  /** `proposalIds` names all of a group of proposals, also those that were left out. */
  groups: { title: string; items: ReviewItem[]; total: number; proposalIds: string[] }[];
  problems: Problem[];
  /** Of items and problems. */
  total: number;
}

/** The top items of Review. The rest appear as these are settled. */
export function viewReview(workspace: Workspace): ReviewView {
  const { items } = listReview(workspace, { quick: true });
  const { problems } = diagnose(workspace);
  const groups = groupsOf(items).slice(0, MAX_ITEMS);
  const room = Math.min(MAX_IN_A_GROUP, Math.floor(MAX_ITEMS / groups.length));
  return {
    groups: groups.map(({ title, items: members }) => ({
      title,
      items: members.slice(0, items.length > MAX_ITEMS ? room : MAX_IN_A_GROUP),
      total: members.length,
      proposalIds: members.filter(({ kind }) => kind === "proposal").map(({ id }) => id),
    })),
    problems: problems.slice(0, MAX_IN_A_GROUP),
    total: items.length + problems.length,
  };
}
