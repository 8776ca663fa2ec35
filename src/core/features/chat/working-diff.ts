import { credentialIn } from "../../model/changes/credentials";
import type { Ports } from "../../ports/workspace";

const MAX_CHANGED_FILES = 50;

/** How each file differs from the last commit, for a model to read. A file that seems to hold a credential is left out. */
export function workingDiff({ git, files }: Ports<"files" | "git">): {
  changes: { path: string; text: string }[];
  total: number;
} {
  const { changed, untracked } = git.workingChanges();
  const changes = [...changed, ...untracked].slice(0, MAX_CHANGED_FILES).flatMap((path) => {
    const text = untracked.includes(path) ? files.read(path) : git.diffOf(path);
    return text && !credentialIn(text) ? [{ path, text }] : [];
  });
  return { changes, total: changed.length + untracked.length };
}
