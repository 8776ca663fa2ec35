import { oneLine } from "../base/text/plain";
import type { Forgotten } from "../features/lifecycle/forget";

/** What else `forget` did, and where the text may remain. */
export function describeForgotten({ stillIn, exports, failures }: Forgotten): string[] {
  return [
    ...exports.map((path) => `Took it out of ${oneLine(path)}.`),
    ...failures.map((cause) => `${cause} Forget the same id again once that is mended.`),
    ...stillIn.map(
      (name) =>
        `Some of its text is still in the change file ${name}, which is damaged, too new, read-only or about another memory.`,
    ),
    "If it was ever committed or backed up, git's history or that file still holds a copy. Change any credential that was in it.",
  ];
}
