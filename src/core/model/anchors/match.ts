import { type Anchor, isExclusion, isInFile } from "./anchor";
import { matchesGlob } from "./glob";
import { foldCase } from "./path";

/** The anchors through which a set applies to a file. Exclusions alone stand for all other files. */
export function matchingAnchors<T extends Anchor>(anchors: T[], file: string, ignoreCase: boolean): T[] {
  if (!anchors.some(isExclusion)) return anchors.filter((anchor) => covers(anchor, file, ignoreCase));
  const exclusions = anchors.filter(isExclusion);
  if (exclusions.some((anchor) => matchesGlob(anchor.path.slice(1), file, ignoreCase))) return [];
  if (exclusions.length === anchors.length) return exclusions;
  return anchors.filter((anchor) => !isExclusion(anchor) && covers(anchor, file, ignoreCase));
}

export function globAnchors(patterns: string[]): Anchor[] {
  return patterns.map((path) => ({ kind: "glob", path }));
}

function covers(anchor: Anchor, file: string, ignoreCase: boolean): boolean {
  if (anchor.kind === "glob") return matchesGlob(anchor.path, file, ignoreCase);
  const [path, target] = ignoreCase
    ? [foldCase(anchor.path), foldCase(file)]
    : [anchor.path.normalize("NFC"), file.normalize("NFC")];
  if (isInFile(anchor)) return target === path;
  // A path that did not exist when it was written may have become a folder.
  return `${target}/`.startsWith(anchor.kind === "folder" ? path : `${path}/`);
}
