import { mayBeParaphrase, rounded, type Statement } from "./judge";
import { mayOverlap } from "./scope";
import type { Finding } from "./signal";

const REWORDED = 0.6;

/**
 * A sign that one memory says in other words what another does. A model puts a rule as close to its opposite as to its
 * paraphrase, so this is only ever a hint: it records no conflict and proposes no merge.
 */
export function rewording(
  old: Statement,
  fresh: Statement,
  closeness: number,
  ignoreCase: boolean,
): Finding | undefined {
  if (closeness < REWORDED || !mayOverlap(old.anchors, fresh.anchors, ignoreCase) || !mayBeParaphrase(old, fresh))
    return undefined;
  return { score: rounded(closeness), reason: "it is close in meaning, so check whether the two agree" };
}
