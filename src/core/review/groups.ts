import { shortId } from "../memories/vocabulary";
import type { ReviewItem } from "./item";

const TITLES: Record<Exclude<ReviewItem["kind"], "proposal">, string> = {
  conflict: "Possible conflicts",
  "concurrent-edit": "Left open by a merge",
  dispute: "Left open by a merge",
  cycle: "Left open by a merge",
  task: "Tasks",
  stale: "Code has changed",
  expired: "Expired",
  duplicate: "Near-duplicates",
  unverified: "Long unverified",
};

/** In the order of their first items. Proposals go by agent and thread, so that a looping agent is one group. */
export function groupsOf(items: ReviewItem[]): { title: string; items: ReviewItem[] }[] {
  const groups = new Map<string, ReviewItem[]>();
  for (const item of items) {
    const { kind, agent = "an agent", thread } = item;
    const title =
      kind === "proposal" ? `Proposed by ${agent}${thread ? `, thread ${shortId(thread)}` : ""}` : TITLES[kind];
    if (!groups.get(title)?.push(item)) groups.set(title, [item]);
  }
  return Array.from(groups, ([title, members]) => ({ title, items: members }));
}
