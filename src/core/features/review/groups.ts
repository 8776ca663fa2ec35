import { groupBy } from "../../base/lists";
import { shortId } from "../../model/memories/vocabulary";
import { SUGGESTING } from "../suggestions/suggestion";
import type { ReviewItem } from "./item";

const TITLES: Record<Exclude<ReviewItem["kind"], "proposal">, string> = {
  conflict: "Possible conflicts",
  "concurrent-edit": "Left open by a merge",
  dispute: "Left open by a merge",
  cycle: "Left open by a merge",
  task: "Tasks",
  change: "Must change together",
  source: "Rule files have changed",
  stale: "Code has changed",
  expired: "Expired",
  duplicate: "Near-duplicates",
  unverified: "Long unverified",
};

/** In the order of their first items. Proposals go by agent and thread, so that a looping agent is one group. */
export function groupsOf<Item extends ReviewItem>(items: Item[]): { title: string; items: Item[] }[] {
  return Array.from(groupBy(items, titleOf), ([title, members]) => ({ title, items: members }));
}

function titleOf({ kind, agent = "an agent", thread, guards }: ReviewItem): string {
  if (kind === "proposal" && agent === SUGGESTING) return "Suggested guards";
  if (kind === "source" && guards) return "Guards whose rules have changed";
  return kind === "proposal" ? `Proposed by ${agent}${thread ? `, thread ${shortId(thread)}` : ""}` : TITLES[kind];
}
