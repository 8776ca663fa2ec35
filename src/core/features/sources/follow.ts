import { isMovedPath } from "../../analysis/rules/moved-path";
import { cached } from "../../base/cache";
import type { ChangeHeader } from "../../model/changes/change";
import { compareChanges } from "../../model/fold/order";
import { hashContent } from "../../model/memories/fields";
import type { KnownSource } from "../../ports/sources";
import type { Ports } from "../../ports/workspace";
import { movedFrom } from "../../read/sources/moved";
import { OUTSIDE } from "../import/parse-source";
import { compareSources } from "./compare";

type FollowingPorts = Ports<"files" | "git" | "memories" | "progress" | "records" | "sources">;

const MANY_RULES = 1000;

const recordKeys = new WeakMap<KnownSource, string>();

/** Lays the followed rule files over the journal, and notes where the copied ones have drifted. It writes no change. */
export function followSources(workspace: FollowingPorts): void {
  const { files, sources } = workspace;
  const all = sources.all().filter(({ path }) => !OUTSIDE.test(path));
  const before = sources.states();
  if (all.length + before.size === 0) return;

  files.asSaved(() => {
    // Taken before the files are read, so that an edit meanwhile is seen the next time.
    const keys = new Map(all.map((source) => [source.path, keyOf(workspace, source)]));
    const isOutdated = ({ path }: KnownSource) => before.get(path)?.key !== keys.get(path);
    if (before.size === all.length && !all.some(isOutdated)) return;

    files.check(all.filter(isOutdated).map(({ path }) => path));

    // A rule can move between the files that differ from the journal, so those are compared together. So are a slimmed file and its sections.
    const slimmed = new Set(
      all.some(({ path }) => isMovedPath(path))
        ? all.filter(({ path }) => isMovedPath(path) || movedFrom(files, path).length > 0)
        : [],
    );
    const followed = withAllRecords(
      all.filter((source) => source.followed),
      (source) =>
        isOutdated(source) ||
        slimmed.has(source) ||
        before.get(source.path)?.standing !== "same" ||
        !!before.get(source.path)?.hasLostOverride,
    );
    const copies = withAllRecords(
      all.filter((source) => !source.followed),
      (source) => isOutdated(source) || slimmed.has(source),
    );
    const header = headerOf(all);
    const quietly = { ...workspace, progress: () => undefined };
    sources.setOverlay([]);
    const some = compareSources(quietly, followed, header);
    // What people gave a rule that has gone may belong to a rule in any of the files.
    const allFollowed = all.filter((source) => source.followed);
    const needsAll =
      followed.length < allFollowed.length && [...some.states.values()].some((state) => state.replacements.length > 0);
    const comparisons = [
      needsAll ? compareSources(quietly, allFollowed, header) : some,
      compareSources(quietly, copies),
    ] as const;
    sources.setOverlay(comparisons[0].steps, header);

    const states = new Map([...before].filter(([path]) => keys.has(path)));
    for (const [path, state] of comparisons.flatMap((each) => [...each.states]))
      states.set(path, { ...state, key: keys.get(path) ?? "" });
    sources.setStates(states);
  });
}

/** Whether so many rules are in files that have changed that following them may take longer than a hook has. */
export function isFarBehindSources(workspace: FollowingPorts): { isFarBehind: boolean } {
  const { sources, records } = workspace;
  const outdated = sources
    .all()
    .filter((source) => sources.states().get(source.path)?.key !== keyOf(workspace, source));
  const paths = new Set(outdated.map(({ path }) => path));
  return {
    isFarBehind: paths.size > 0 && records.importedRules().filter(({ path }) => paths.has(path)).length > MANY_RULES,
  };
}

function keyOf({ files }: Ports<"files">, source: KnownSource): string {
  return `${files.stamp(source.path) ?? ""} ${cached(recordKeys, source, () => hashContent(JSON.stringify(source)).slice(0, 16))}`;
}

/** Decision records supersede one another, so if one is read, all are. */
function withAllRecords(sources: KnownSource[], isWanted: (source: KnownSource) => boolean): KnownSource[] {
  const hasRecord = sources.some((source) => source.tool === "adr" && isWanted(source));
  return sources.filter((source) => isWanted(source) || (hasRecord && source.tool === "adr"));
}

/** The overlay takes its author and time from the latest import, so that it is the same in every clone. */
function headerOf(sources: readonly KnownSource[]): ChangeHeader | undefined {
  const headers = sources.flatMap(({ header, journal }) =>
    header ? [{ header, isShared: journal === "shared" }] : [],
  );
  const latest = headers
    .sort((a, b) => Number(a.isShared) - Number(b.isShared) || compareChanges(a.header, b.header))
    .at(-1);
  return latest && { ...latest.header, source: { kind: "import" } };
}
