import { reasonToSkip } from "../../analysis/rules/discover";
import type { SourceFile } from "../../analysis/rules/rule";
import { cached, createCache } from "../../base/cache";
import { attempt, HoldfastError } from "../../base/errors";
import { compareText } from "../../base/lists";
import { isCurrent } from "../../model/fold/memory-record";
import type { Ports } from "../../ports/workspace";
import { readWhole } from "../../read/sources/moved";
import { parseSource } from "../import/parse-source";
import { findRuleFiles, textOf } from "../import/read-rules";

export interface SourceStatus {
  path: string;
  /** "changed" says something else than the journal does, and "new" was never imported. */
  state: "changed" | "gone" | "new";
  followed: boolean;
  /** Why it cannot be read. */
  problem?: string;
  /** The files of its moved sections that are not there. */
  missing?: string[];
}

/** The rule files that are not as the journal has them. */
export function listSources(
  workspace: Ports<"files" | "records" | "sources">,
  { sharedOnly = false }: { sharedOnly?: boolean },
): { sources: SourceStatus[] } {
  const { files, records, sources } = workspace;
  const hasCurrentRules = (path: string) =>
    records
      .importedRules()
      .some((rule) => rule.path === path && [records.get(rule.id)].some((record) => record && isCurrent(record)));
  const imported = sources.all().flatMap(({ path, followed, journal, header }): SourceStatus[] => {
    const { standing: state = "same", problem } = sources.states().get(path) ?? {};
    if (state === "same" || (sharedOnly && journal !== "shared")) return [];
    // A copy does not depend on its file.
    if (state === "gone" && ((header && !followed) || files.isLeftOut(path) || !hasCurrentRules(path))) return [];
    const missing = problem ? readWhole(files, path).missing : [];
    return [{ path, state, followed, ...(problem && { problem }), ...(missing.length > 0 && { missing }) }];
  });
  const added = findNewSources(workspace).paths.map((path): SourceStatus => ({ path, state: "new", followed: false }));
  return { sources: [...imported, ...added].sort((a, b) => compareText(a.path, b.path)) };
}

const answers = createCache<string, boolean>(10_000);

/** The rule files that were never imported, and hold some rule. */
export function findNewSources(workspace: Ports<"files" | "sources">): { paths: string[] } {
  const { files, sources } = workspace;
  if (files.listingError()) return { paths: [] };
  const known = new Set(sources.all().map(({ path }) => path));
  const all = findRuleFiles(workspace).files;
  const holdsRules = (source: SourceFile) =>
    cached(answers, `${files.root}/${source.path} ${files.stamp(source.path) ?? ""}`, () => {
      const rules = attempt(() => parseSource(files, source, textOf(files, source, all), []));
      return !(rules instanceof HoldfastError) && rules.length > 0;
    });
  const isNew = (source: SourceFile) =>
    !known.has(source.path) && !reasonToSkip(source) && !/\.local\.md$/i.test(source.path) && holdsRules(source);
  return { paths: all.filter(isNew).map(({ path }) => path) };
}
