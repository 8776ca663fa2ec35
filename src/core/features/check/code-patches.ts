import { sourceAt } from "../../analysis/rules/discover";
import { isGenerated } from "../../analysis/rules/marker";
import { ALL_HOOK_FILES, SERVER_FILES } from "../../model/agents";
import type { FilePatch } from "../../ports/git";
import type { Ports } from "../../ports/workspace";

const SETUP_FILES = [...ALL_HOOK_FILES, ...Object.values(SERVER_FILES)];

/**
 * What the working tree changes in the project's code since a commit, with at most so many new files. A rule file's edits
 * are changes to the memories, what Holdfast wrote repeats them, and a file that only moved has not changed.
 */
export function codePatches(
  { files, git, sources }: Ports<"files" | "git" | "sources">,
  base: string,
  most: number,
): FilePatch[] {
  const { patches, untracked } = git.diffFrom(base);
  const added = untracked.slice(0, most).map((path): FilePatch => {
    const lines = (files.read(path) ?? "").replace(/\n$/, "").split("\n");
    return { path, hunks: [{ start: 1, lines: lines.map((line) => `+${line}`) }] };
  });
  // Git pairs the two sides of a move only once the new one is staged.
  const deleted = patches.filter(({ path, oldPath }) => path === oldPath);
  const [lost, found] = [new Set(deleted.map(textOf)), new Set(added.map(textOf))];
  const moved = new Set([
    ...deleted.filter((patch) => found.has(textOf(patch))),
    ...added.filter((patch) => lost.has(textOf(patch))),
  ]);
  const isOwn = (path: string) => {
    const isSetup = SETUP_FILES.includes(path);
    const text = isSetup || /\.mdc?$/.test(path) ? (files.read(path) ?? "") : "";
    return isSetup ? text.includes("holdfast") : isGenerated(text);
  };
  const isRules = (path: string) => sourceAt(path) ?? sources.all().some((source) => source.path === path);
  return [...patches, ...added].filter(
    (patch) => patch.hunks.length > 0 && !moved.has(patch) && !isRules(patch.path) && !isOwn(patch.path),
  );
}

function textOf({ hunks }: FilePatch): string {
  return hunks
    .flatMap(({ lines }) => lines.flatMap((line) => (line.startsWith("\\") ? [] : line.slice(1).trim())))
    .join("\n");
}
