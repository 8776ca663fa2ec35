import { isExclusion, isInFile, isStale, type Anchor } from "../anchors/anchor";
import type { Provenance } from "./fields";
import type { Memory } from "./memory";
import { shortId } from "./vocabulary";

const SOURCES: Partial<Record<string, string>> = {
  editor: "in the editor",
  cli: "on the command line",
  import: "by import",
};

/** What a reader must know before trusting a memory. Every front end shows these words. */
export function cautionsOf(memory: Memory): string[] {
  const retirement = memory.supersededBy
    ? `superseded by ${shortId(memory.current ?? memory.supersededBy)}`
    : "deprecated";
  return [
    memory.status === "deprecated" && retirement,
    memory.status === "candidate" && "candidate",
    memory.expired && "expired",
    memory.disputedWith.length > 0 && "disputed",
    memory.conflictsWith.length > 0 &&
      `conflicts with ${memory.conflictsWith.map(({ id }) => shortId(id)).join(" and ")}`,
    ...new Set(
      staleAnchors(memory).map((anchor) => (isInFile(anchor) ? `code ${anchor.state ?? ""}` : "no such files")),
    ),
  ].filter((caution) => caution !== false);
}

/** The anchors that put a current memory in doubt. A path or glob without files does only if all the anchors are lost. */
export function staleAnchors({ anchors, status }: Memory): Anchor[] {
  const hasFiles = anchors.some((anchor) => anchor.state !== "missing" && !isExclusion(anchor));
  return status === "deprecated" ? [] : anchors.filter((anchor) => isStale(anchor) && (isInFile(anchor) || !hasFiles));
}

/** The cautions, then what else sets a memory apart. */
export function marksOf(memory: Memory): string[] {
  return [
    ...cautionsOf(memory),
    ...(memory.priority === "normal" ? [] : [memory.priority]),
    ...(memory.private ? ["private"] : []),
  ];
}

/** "in the editor, on main at 1a2b3c4". */
export function describeSource({ source, file, line, branch, commit }: Provenance): string {
  const place = [branch && `on ${branch}`, commit && `at ${commit.slice(0, 7)}`].filter(Boolean).join(" ");
  const origin = file && `from ${file}${line === undefined ? "" : `:${line}`}`;
  return [source && (Object.hasOwn(SOURCES, source) ? SOURCES[source] : `through ${source}`), origin, place]
    .filter(Boolean)
    .join(", ");
}
