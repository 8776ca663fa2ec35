import { formatAnchor, isExclusion, isInFile } from "../../model/anchors/anchor";
import { globAnchors, matchingAnchors } from "../../model/anchors/match";
import type { Ports } from "../../ports/workspace";
import { capture } from "../following/capture";
import { parseAnchor, parseGlob } from "./parse";

export interface AnchorPreview {
  /** As it would be stored. */
  anchor: string;
  count: number;
  examples: string[];
}

/** What an anchor, or a module's pattern, would match today. For an exclusion, that is what it leaves out. */
export function previewAnchor(workspace: Ports<"files">, input: { text: string; asPattern?: boolean }): AnchorPreview {
  const { files } = workspace;
  const anchor = input.asPattern
    ? { kind: "glob" as const, path: parseGlob(files, input.text) }
    : parseAnchor(files, input.text);
  // Lines or a symbol that are not there are refused now, while they can still be corrected.
  if (isInFile(anchor)) capture(workspace, anchor);
  const tested = isExclusion(anchor) ? globAnchors([anchor.path.slice(1)]) : [anchor];
  const matches = files.list().filter((file) => matchingAnchors(tested, file, files.ignoreCase).length > 0);
  return { anchor: formatAnchor(anchor), count: matches.length, examples: matches.slice(0, 3) };
}
