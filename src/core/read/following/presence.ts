import { cached, VersionedCache } from "../../base/cache";
import { findMatch, matcherOf, rootFolderOf } from "../../model/anchors/glob";
import type { Ports } from "../../ports/workspace";
import { treeIndexOf } from "./tree-index";

// Whether what a path or a glob names is in the working tree. Every memory that is shown asks, so listing the tree is
// the last resort.

const existingPaths = new WeakMap<object, Set<string>>();
const globResults = new VersionedCache<string, boolean>(50_000);
const folderSamples = new VersionedCache<string, string[]>(10_000);

export function isThere({ files }: Ports<"files">, path: string): boolean {
  // Only presence is remembered, so that a file that has just come is seen at once.
  const seen = cached(existingPaths, treeIndexOf(files).version, () => new Set<string>());
  return seen.has(path) || ((files.kindOf(path) !== undefined || files.isLeftOut(path)) && seen.add(path).size > 0);
}

/** `existing` is a file that is known to be there. */
export function matchesAny(workspace: Ports<"files" | "git">, glob: string, existing?: string): boolean {
  const { files, git } = workspace;
  const tree = treeIndexOf(files);
  const lastMatch = tree.lastMatches.get(glob);
  if (lastMatch !== undefined && (lastMatch === existing || isThere(workspace, lastMatch))) return true;
  const matches = matcherOf(glob, files.ignoreCase);
  const findIn = (candidates: string[], isCurrent = true) => {
    const found = findMatch(glob, candidates, files.ignoreCase, (file) => isCurrent || isThere(workspace, file));
    if (found !== undefined) tree.lastMatches.set(glob, found);
    return found !== undefined;
  };
  if (existing !== undefined && matches(existing)) return true;
  const folder = rootFolderOf(glob);
  if (folder && !isThere(workspace, folder)) return false;
  return globResults.get(
    tree.version,
    glob,
    () =>
      (folder !== "" && findIn(folderSamples.get(tree.version, folder, () => files.sampleOf(folder)))) ||
      findIn(tree.lastListed, false) ||
      findIn((tree.lastListed = files.list())) ||
      // Git does not list the files of an ignored folder, so a glob inside one is assumed to match.
      git
        .ignored()
        .some((entry) => (entry.endsWith("/") && folder.startsWith(entry)) || matches(entry.replace(/\/$/, "/*"))),
  );
}
