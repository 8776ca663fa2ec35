import { isMovedPath } from "../../analysis/rules/moved-path";
import type { Tool } from "../../analysis/rules/formats";
import { groupBy } from "../../base/lists";
import { nonEmpty } from "../../base/objects";
import { gistOf } from "../../base/text/heading";
import { count, oneLine } from "../../base/text/plain";
import { formatAnchor } from "../../model/anchors/anchor";
import type { JournalName } from "../../model/changes/change";
import { isCurrent, provenanceOf, successionsOf } from "../../model/fold/memory-record";
import { type MemoryType, shortId, type Status } from "../../model/memories/vocabulary";
import { type CommitPorts, type Ports, writingAs } from "../../ports/workspace";
import type { Imported } from "../../read/sources/imported";
import { commitInBatches, type CommitOptions } from "../../write/commit";
import { exclusionOf } from "./exclusions";
import type { Matched } from "./match-rules";
import { OUTSIDE } from "./parse-source";
import { type PlanOptions, planRules, type RulePlan } from "./plan-rules";
import { type ImportPlaces, type Reading, readSources } from "./read-rules";
import { removal } from "./rule-steps";

export interface RuleImport extends ImportPlaces, PlanOptions {
  /** The files are not followed afterwards. */
  copy?: boolean;
  /** The ids of the rules that went, and are to be retired; or true for all. By default, those that went from followed files. */
  retire?: string[] | boolean;
  dryRun?: boolean;
}

export interface RuleChange {
  id: string;
  path: string;
  line?: number;
  type: MemoryType;
  content: string;
  /** "updated" is a new scope or status. "gone" is no longer in its file, and "retired" was retired for that. */
  action: "new" | "reworded" | "updated" | "gone" | "retired";
  /** Its anchors. It has none if it is project-wide. */
  scope: string[];
  status: Status;
}

export interface RulesImported extends Pick<Reading, "skipped" | "notes"> {
  /** How many memories are new. */
  imported: number;
  /** The files that something was taken from. */
  files: { path: string; tool: Tool; rules: number }[];
  changes: RuleChange[];
  /** The rules that stay out because a person unticked them. */
  unticked: RuleChange[];
  /** Whether later edits to the files take effect by themselves. */
  followed: boolean;
}

/** Writes what the rule files say to the journal, and records whether they are followed. */
export function importRules(workspace: CommitPorts & Ports<"memories" | "progress">, input: RuleImport): RulesImported {
  const reading = workspace.files.asSaved(() => readSources(workspace, input));
  // The plan is made against the journal alone. The next use case lays the files over it again.
  workspace.sources.setOverlay([]);
  const plan = planRules(workspace, reading, provenanceOf(workspace.writer()), input);
  const { rules, taken, unticked } = plan;

  const followed = new Set(workspace.sources.all().flatMap((source) => (source.followed ? source.path : [])));
  const gone = input.pair ? [] : plan.gone.filter(({ record }) => !plan.troubled.has(record.provenance.file ?? ""));
  const isFollowed = (path = "") => followed.has(path) && reading.files.some((file) => file.path === path);
  const isRetiring = ({ record: { id, provenance, guards } }: Imported) =>
    guards.length === 0 &&
    (Array.isArray(input.retire) ? input.retire.includes(id) : input.retire === true || isFollowed(provenance.file));
  const guarded = [...gone.filter(({ record }) => record.guards.length > 0), ...plan.held];
  const fresh = new Set(
    taken
      .filter(({ known, content }) => !known && !workspace.records.withContent(content).some(isCurrent))
      .map(({ content }) => content),
  );
  commitInBatches(
    writingAs(workspace, { kind: "import" }),
    [...plan.groups, ...gone.filter(isRetiring).map((old) => [removal(old)])],
    {
      dryRun: input.dryRun,
      allowSecret: true,
      sources: input.pair ? [] : sourceRecords(workspace, reading, plan, !input.copy),
    },
  );

  const skipped = [...reading.skipped, ...plan.skipped];
  for (const [path, { length }] of groupBy(unticked, ({ file }) => file.path))
    skipped.push({ path, reason: `${count(length, "rule")} left out, as unticked in the editor's preview.` });
  const takenFrom = groupBy(taken, ({ file }) => file.path);
  for (const { path } of reading.files)
    if (!takenFrom.has(path) && !isMovedPath(path) && !skipped.some((each) => each.path === path))
      skipped.push({ path, reason: "Its rules are here already." });
  return {
    imported: fresh.size,
    skipped,
    notes: [
      ...reading.notes,
      ...rules.flatMap((rule) => withdrawnSupersessions(workspace, reading, rule)),
      ...guarded.map(({ record: { id, provenance, fields } }) => ({
        path: provenance.file ?? "",
        note: `It no longer says "${oneLine(gistOf(fields.content), 80)}" (${shortId(id)}), which stays in force for its guard. ${isFollowed(provenance.file) ? "Move or retire the guard in Review." : "Deprecate it to end the guard."}`,
      })),
    ],
    files: reading.files
      .map(({ path, tool }) => ({ path, tool, rules: takenFrom.get(path)?.length ?? 0 }))
      .filter((file) => file.rules > 0),
    changes: [
      ...taken.map(changeOf),
      ...gone.flatMap((old) => (guarded.includes(old) ? [] : removalOf(old, isRetiring(old)))),
    ],
    unticked: unticked.map(changeOf),
    followed: !input.copy,
  };
}

/** The records that would tell something new. A file whose rules were all unticked is not followed. */
function sourceRecords(
  workspace: Ports<"sources">,
  { files }: Reading,
  { rules, taken, unticked }: RulePlan,
  follows: boolean,
): CommitOptions["sources"] {
  const known = new Map(workspace.sources.all().map((source) => [source.path, source]));
  const pathOf = ({ file }: Matched) => file.path;
  const [untickedIn, takenIn] = [groupBy(unticked, pathOf), groupBy(taken, pathOf)];
  const used = new Set([...takenIn.keys(), ...rules.filter((rule) => rule.known).map(pathOf)]);
  return files.flatMap(({ path, tool, base, isPrivate }) => {
    const before = known.get(path);
    if (OUTSIDE.test(path) || (!before && rules.length === 0)) return [];
    const wasExcluded = ({ id }: Matched) => before?.excluded.some((old) => old.id === id) ?? false;
    const exclude =
      untickedIn
        .get(path)
        ?.filter((rule) => !wasExcluded(rule))
        .map(exclusionOf) ?? [];
    const include =
      takenIn
        .get(path)
        ?.filter(wasExcluded)
        .map(({ id }) => id) ?? [];
    const followed = follows && (used.has(path) || !untickedIn.has(path));
    const journal: JournalName = isPrivate ? "personal" : "shared";
    const isSame = before?.followed === followed && before.base === base && before.tool === tool;
    if (isSame && exclude.length + include.length === 0) return [];
    return [{ journal, record: { path, tool, base, followed, ...nonEmpty({ exclude, include }) } }];
  });
}

function changeOf(rule: Matched): RuleChange {
  const { id, file, line, type, content, known, cut, anchors, status = "active" } = rule;
  const earlier = rule.earlier === cut ? undefined : rule.earlier;
  return {
    ...{ id, path: file.path, line, type, content },
    action: known || earlier?.content === content ? "updated" : earlier ? "reworded" : "new",
    scope: anchors.map(formatAnchor),
    status: file.successors.length > 0 ? "deprecated" : status,
  };
}

function removalOf({ record: { id, provenance, fields, anchors } }: Imported, isRetired: boolean): RuleChange {
  return {
    ...{ id, path: provenance.file ?? "", type: fields.type, content: fields.content },
    action: isRetired ? "retired" : "gone",
    scope: anchors.map(formatAnchor),
    status: isRetired ? "deprecated" : fields.status,
  };
}

/** Supersessions that an import made and that the records no longer state. They are reported, not undone. */
function withdrawnSupersessions(
  workspace: Ports<"records">,
  { covers }: Reading,
  { known, file }: Matched,
): Reading["notes"] {
  const links = known && file.tool === "adr" ? successionsOf(known.record) : [];
  return links.flatMap(({ by, change, reason }) => {
    const successor = workspace.records.get(by)?.provenance.file;
    if (change.source.kind !== "import" || reason || !successor) return [];
    if (!covers(successor) || file.successors.includes(successor)) return [];
    const note = `No record says any longer that ${successor} supersedes it. Its memory (${shortId(known?.record.id ?? "")}) stays superseded; add the decision again if it holds.`;
    return [{ path: file.path, note }];
  });
}
