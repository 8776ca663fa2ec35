import { posix } from "node:path";
import { type Anchor, isExclusion } from "../../model/anchors/anchor";
import { literalPrefix, plainPatterns } from "../../model/anchors/glob";
import { matchingAnchors } from "../../model/anchors/match";

/** Whether some file, present or future, could fall under both sets of anchors. No anchors means everywhere. */
export function mayOverlap(a: Anchor[], b: Anchor[], ignoreCase: boolean): boolean {
  const applies = (anchors: Anchor[], file: string) =>
    anchors.length === 0 || matchingAnchors(anchors, file, ignoreCase).length > 0;
  const [patternsA, patternsB] = [patternsOf(a), patternsOf(b)];
  return patternsA.some((x) =>
    patternsB.some((y) =>
      [exampleOf(x, y), exampleOf(y, x)].flat().some((file) => applies(a, file) && applies(b, file)),
    ),
  );
}

function patternsOf(anchors: Anchor[]): string[] {
  const patterns = anchors
    .filter((anchor) => !isExclusion(anchor))
    .flatMap((anchor) =>
      anchor.kind === "glob" ? plainPatterns(anchor.path) : anchor.kind === "folder" ? `${anchor.path}**` : anchor.path,
    );
  return patterns.length > 0 ? patterns.slice(0, 20) : ["**"];
}

/** Files that fit one pattern, with its wildcards filled in from another where that could make them fit both. */
function exampleOf(pattern: string, other: string): string[] {
  const fill = (text: string) => text.replaceAll("**/", "").replace(/\*+|\?/g, "x");
  const rest = other.slice(literalPrefix(other).length).replace(/^\//, "");
  return [fill(pattern), fill(posix.join(literalPrefix(pattern), rest || posix.basename(other)))];
}
