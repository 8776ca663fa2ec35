import { isExclusion, type StoredAnchor } from "../../model/anchors/anchor";
import { literalPrefix, plainPatterns } from "../../model/anchors/glob";
import { foldCase } from "../../model/anchors/path";
import { probesOf } from "../code/probes";

// The index finds candidates, and `matchingAnchors` decides. So a memory must share a key with every file that it
// matches, and should share one with few others. Keys ignore letter case, which suits every platform.

export const PROJECT_WIDE_KEY = "project";

export function keysOfAnchors(anchors: StoredAnchor[]): string[] {
  if (anchors.length === 0) return [PROJECT_WIDE_KEY];
  const included = anchors.filter((anchor) => !isExclusion(anchor));
  if (included.length === 0) return [under("")];
  const keys = included.flatMap((anchor) => {
    const path = foldCase(anchor.path);
    return anchor.kind === "glob" ? plainPatterns(path).map(keyOfPattern) : [under(path.replace(/\/$/, ""))];
  });
  return [...new Set([...keys, ...keysOfLines(included.flatMap(({ snapshot }) => probesOf(snapshot ?? {})))])];
}

/** Code can move to any file, so it is indexed by the hashes of some of its lines too. */
export function keysOfLines(hashes: number[]): string[] {
  return hashes.map((hash) => `line ${hash}`);
}

export function keysOfFile(file: string): string[] {
  const segments = foldCase(file).split("/");
  const extension = extensionOf(segments.at(-1));
  const prefixes = ["", ...segments.map((_, index) => segments.slice(0, index + 1).join("/"))];
  return [...prefixes.flatMap((prefix) => [under(prefix), under(prefix, extension)]), ...segments.map(named)];
}

function keyOfPattern(pattern: string): string {
  const prefix = literalPrefix(pattern);
  const segments = pattern.split("/");
  const literal = segments.findLast((segment) => !/[*?]/.test(segment));
  return prefix === "" && literal ? named(literal) : under(prefix, extensionOf(segments.at(-1)));
}

function extensionOf(name = ""): string {
  return /\.[^.*?]+$/.exec(name)?.[0] ?? "";
}

function under(prefix: string, extension = ""): string {
  return `under ${prefix}//${extension}`;
}

function named(segment: string): string {
  return `named ${segment}`;
}
