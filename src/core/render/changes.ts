import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { withLineFeeds } from "../base/text/plain";
import type { FileChange } from "../ports/transfer";

/** A unified diff, with LF line ends. */
export function renderChanges(changes: FileChange[]): string {
  const patches = changes.map(({ path, before, after }) => {
    const [from, to] = [before, after].map((text) => (text === undefined ? "/dev/null" : path)) as [string, string];
    return createTwoFilesPatch(from, to, before ?? "", after ?? "", undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    });
  });
  return withLineFeeds(patches.join("\n"));
}
