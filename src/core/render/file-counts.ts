import { countMemories, withCommas } from "../base/text/plain";
import type { FileView } from "../features/views/file";

/** "5 memories · 243 more", or `byType` "2 constraints, 3 gotchas · 243 more": what This File leads with, and folds away. */
export function countView({ leading, others }: FileView, byType = false): string {
  const rest = withCommas(others);
  if (leading.ids.length === 0 && others > 0) return `${rest} project-wide`;
  const first = byType ? leading.byType : countMemories(leading.ids.length);
  return others > 0 ? `${first} · ${rest} more` : first;
}
