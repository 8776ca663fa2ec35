import type { Concept } from "../search/query";
import type { Hit } from "../search/hits";

/** A search may show what is a little closer than chance. What goes to a model unasked must be closer still. */
const CLEAR_MARGIN = 0.05;

/** A test for the hits that clearly match a question. One word in common with a long question is mostly chance. */
export function clearMatchTest(concepts: Concept[]): (hit: Hit) => boolean {
  const asked = concepts.filter(({ counts }) => counts).length;
  return (hit) =>
    (hit.margin ?? 0) >= CLEAR_MARGIN ||
    (asked === 0
      ? // A single character can be a whole word, where filler in English is never a subject.
        hit.matched.some(({ word }) => /\p{sc=Han}|\p{sc=Hangul}/u.test(word))
      : hit.words >= 2 || (hit.words === 1 && (asked <= 3 || hit.concepts >= 3)));
}
