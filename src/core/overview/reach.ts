import { isExclusion, type Anchor } from "../anchors/anchor";
import { rootFolderOf } from "../anchors/glob";
import { matchingAnchors } from "../anchors/match";
import { foldCase } from "../anchors/path";
import { firstWhere } from "../code/source";
import { compareText } from "../fold/order";

/**
 * Finds the groups of files, by their number, in which some anchors apply to a file. It tries only the files that
 * start and end as an anchor does, and one match settles a group.
 */
export function reachFinder(groups: string[][], ignoreCase: boolean): (anchors: Anchor[]) => Set<number> {
  const files = groups
    .flatMap((members, group) => members.map((path) => ({ path, key: foldCase(path), group, runEnd: 0 })))
    .sort((a, b) => compareText(a.key, b.key));
  for (let index = files.length - 1; index >= 0; index--) {
    const [file, next] = [files[index], files[index + 1]];
    if (file) file.runEnd = next?.group === file.group ? next.runEnd : index + 1;
  }
  const from = (bound: string) => firstWhere(files.length, (index) => (files[index]?.key ?? "") >= bound);

  return (anchors) => {
    const reached = new Set<number>();
    const included = anchors.filter((anchor) => !isExclusion(anchor));
    for (const [start, end] of included.length > 0 ? included.map(endsOf) : [["", ""] as const]) {
      for (let index = from(start), last = from(`${start}\uffff`); index < last; index++) {
        const file = files[index];
        if (!file) break;
        if (reached.has(file.group)) index = file.runEnd - 1;
        else if (file.key.endsWith(end) && matchingAnchors(anchors, file.path, ignoreCase).length > 0)
          reached.add(file.group);
      }
    }
    return reached;
  };
}

function endsOf({ kind, path }: Anchor): [start: string, end: string] {
  const folded = foldCase(path);
  return kind === "glob" ? [rootFolderOf(folded), /[^*?{}/]*$/.exec(folded)?.[0] ?? ""] : [folded, ""];
}
