import type { Tool } from "../../analysis/rules/rule";
import { nonEmpty } from "../../base/objects";
import type { JournalName, Step } from "../../model/changes/change";
import { isCurrent, isRetired, MEMORY_DEFAULTS, provenanceOf, successionsOf } from "../../model/fold/memory-record";
import type { Provenance } from "../../model/memories/fields";
import { type MemoryType, shortId } from "../../model/memories/vocabulary";
import { type CommitPorts, type Ports, writingAs } from "../../ports/workspace";
import { anchorEdits, coreTextKey, type Imported, without } from "../../read/sources/imported";
import { commitInBatches } from "../../write/commit";
import { creation } from "../../write/memories/details";
import { editSteps } from "../../write/memories/edit";
import { type Matched, matchRules } from "./match-rules";
import { type Reading, readSources, type Sources } from "./read-rules";

const CANDIDATE_CONFIDENCE = 0.6;

export interface RuleImport extends Sources {
  /** The ids, from a dry run, of the rules to take. Without it, all. */
  only?: string[];
  /** The ids of the rules that went, and are to be retired; or true for all of them. */
  retire?: string[] | boolean;
  dryRun?: boolean;
  allowSecret?: boolean;
}

export interface RuleChange {
  id: string;
  path: string;
  line?: number;
  type: MemoryType;
  content: string;
  /** "updated" is a new scope or status. "gone" is no longer in its file, and "retired" was retired for that. */
  action: "new" | "reworded" | "updated" | "gone" | "retired";
}

export interface RulesImported extends Pick<Reading, "skipped" | "notes"> {
  /** How many memories are new. */
  imported: number;
  /** The files that something was taken from. */
  files: { path: string; tool: Tool; rules: number }[];
  changes: RuleChange[];
}

/** Updates the store to match the rule files, without undoing anything that a person did. */
export function importRules(
  workspace: CommitPorts & Ports<"files" | "git" | "progress" | "records">,
  input: RuleImport,
): RulesImported {
  const reading = readSources(workspace, input);
  const { rules, gone, refused } = matchRules(workspace, reading, input.allowSecret);
  const writer = provenanceOf(workspace.writer());
  const only = input.only && new Set(input.only);
  const skipped = [...reading.skipped, ...refused];
  const everywhere = new Set(
    rules.filter(({ anchors, file }) => anchors.length === 0 && !file.isPrivate).map(({ content }) => content),
  );

  const forgotten = new Set(Array.from(workspace.records.forgottenIds(), coreTextKey));

  const planned = rules.flatMap((matched) => {
    // Anchors add up across copies, which would narrow a copy that is meant for everywhere.
    const isWide = everywhere.has(matched.content) || isProjectWide(workspace, matched);
    const rule = isWide ? { ...matched, anchors: [] } : matched;
    const skipReason = reasonToSkip(workspace, rule, forgotten);
    if (skipReason) skipped.push({ path: rule.file.path, reason: `line ${rule.line}: ${skipReason}` });
    if (skipReason || (only && !only.has(rule.id))) return [];
    return [{ rule, steps: rule.known ? updateSteps(rule, rule.known) : addition(rule, writer) }];
  });
  const records = new Map(
    planned.filter(({ rule }) => rule.file.tool === "adr").map(({ rule }) => [rule.file.path, rule]),
  );
  const supersessions = planned.map(({ rule }) => retirement(rule, records));
  const taken = planned
    .filter(({ steps }, place) => steps.length + (supersessions[place]?.length ?? 0) > 0)
    .map(({ rule }) => rule);
  const isRetiring = ({ record }: Imported) =>
    input.retire === true || (Array.isArray(input.retire) && input.retire.includes(record.id));
  const retirements = gone
    .filter(isRetiring)
    .map(({ record }) => [deprecation(record, `It is no longer in ${record.provenance.file ?? ""}.`)]);
  const fresh = new Set(
    taken
      .filter(({ known, content }) => !known && !workspace.records.withContent(content).some(isCurrent))
      .map(({ content }) => content),
  );
  const groups = [...planned.map(({ steps }) => steps), ...supersessions, ...retirements].filter(
    (steps) => steps.length > 0,
  );
  commitInBatches(writingAs(workspace, { kind: "import" }), groups, { dryRun: input.dryRun, allowSecret: true });

  const files = reading.files.map(({ path, tool }) => ({
    path,
    tool,
    rules: taken.filter((rule) => rule.file.path === path).length,
  }));
  for (const { path } of files.filter((file) => file.rules === 0 && !skipped.some((each) => each.path === file.path)))
    skipped.push({ path, reason: only ? "None of its rules was chosen, or is new." : "Its rules are here already." });
  const changes = [
    ...taken.map(({ id, file: { path }, line, type, content, known, earlier }): RuleChange => ({
      ...{ id, path, line, type, content },
      action: known || earlier?.content === content ? "updated" : earlier ? "reworded" : "new",
    })),
    ...gone.map((old): RuleChange => {
      const { id, provenance, fields } = old.record;
      return {
        id,
        path: provenance.file ?? "",
        type: fields.type,
        content: fields.content,
        action: isRetiring(old) ? "retired" : "gone",
      };
    }),
  ];
  return {
    imported: fresh.size,
    skipped,
    notes: [...reading.notes, ...rules.flatMap((rule) => withdrawnSupersessions(workspace, reading, rule))],
    files: files.filter((file) => file.rules > 0),
    changes,
  };
}

function isProjectWide(workspace: Ports<"records">, { id, content, anchors, earlier }: Matched): boolean {
  const others =
    anchors.length > 0
      ? workspace.records.withContent(content).filter((record) => record.id !== id && record.id !== earlier?.record.id)
      : [];
  return others.some((record) => isCurrent(record) && record.journal === "shared" && record.anchors.length === 0);
}

function reasonToSkip(
  workspace: Ports<"records">,
  { id, known, earlier, content }: Matched,
  forgotten: Set<string>,
): string | undefined {
  if (known) return undefined;
  const hasOnlyMoved = earlier && coreTextKey(earlier.record.id) === coreTextKey(id);
  if (!hasOnlyMoved && forgotten.has(coreTextKey(id))) return "A person has forgotten this rule, and that stands.";
  if (earlier?.isOverridden)
    return `A person has reworded, retired or deleted this rule (${shortId(earlier.record.id)}), and that stands.`;
  const duplicates = workspace.records.withContent(content);
  const isTurnedDown = duplicates.some(({ deletions, deprecations, supersessions }) =>
    [...deletions, ...[...deprecations, ...supersessions].map(({ change }) => change)].some(
      ({ source }) => source.kind !== "import",
    ),
  );
  return isTurnedDown && !duplicates.some(isCurrent)
    ? "A person has retired or deleted this text, and that stands."
    : undefined;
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

function journalOf({ file, earlier, known }: Matched): JournalName {
  return (known ?? earlier)?.record.journal === "shared" || !file.isPrivate ? "shared" : "personal";
}

/** A reworded rule supersedes the old one, and keeps what people had given that. */
function addition(rule: Matched, writer: Provenance): Step[] {
  const { id, file, line, content, earlier, date } = rule;
  const journal = journalOf(rule);
  const old = earlier && (earlier.record.journal === journal || journal === "personal") ? earlier : undefined;
  const { fields, tags, metadata, pins } = old?.record ?? {};
  const { added, removed } = anchorEdits(old);
  const stated = rule.status === "candidate" ? { status: rule.status, confidence: CANDIDATE_CONFIDENCE } : {};
  // A person's promotion or confidence is kept, unless the file now states another status.
  const isSameStatus = (stated.status ?? "active") === old?.status;
  const status = fields && isSameStatus ? { status: fields.status, confidence: fields.confidence } : stated;
  const operation = creation(id, {
    fields: {
      ...(fields && { title: fields.title, namespace: fields.namespace, ttl: fields.ttl }),
      type: fields && fields.type !== old?.type ? fields.type : rule.type,
      priority: fields && fields.priority !== "normal" ? fields.priority : rule.priority,
      content,
      ...status,
    },
    anchors: [...without(without(rule.anchors, removed), added), ...added],
    tags,
    metadata,
    pins,
    origin: {
      provenance: {
        ...writer,
        source: "import",
        file: file.path,
        line,
        tool: file.tool,
        ...nonEmpty({ onRequest: rule.isOnRequest || undefined, decidedAt: date }),
      },
    },
  });
  const reason =
    earlier?.record.provenance.file === file.path ? `It was edited in ${file.path}.` : `It moved to ${file.path}.`;
  return [
    { journal, operation },
    ...(earlier
      ? [
          {
            journal: earlier.record.journal,
            operation: { op: "memory.supersede" as const, id: earlier.record.id, by: id, reason },
          },
        ]
      : []),
  ];
}

/** Only what the file says differently from last time is written, so what a person changed stays. */
function updateSteps(rule: Matched, known: Imported): Step[] {
  if (!isCurrent(known.record)) return [];
  const status = rule.status === "deprecated" ? undefined : rule.status;
  const confidence =
    status === "active" ? Math.max(known.record.fields.confidence, MEMORY_DEFAULTS.confidence) : CANDIDATE_CONFIDENCE;
  const dropped = without(known.anchors, rule.anchors);
  return editSteps([known.record], {
    fields: status && status !== known.status ? { status, confidence } : {},
    addAnchors: without(without(rule.anchors, known.anchors), known.record.anchors),
    removeAnchors: without(known.record.anchors, without(known.record.anchors, dropped)),
  });
}

/** What a decision record's status and links say, unless an import has said it before. */
function retirement(rule: Matched, records: Map<string, Matched>): Step[] {
  const { id, known, file, status } = rule;
  const journal = journalOf(rule);
  if (known && (known.isOverridden || known.successors.length > 0 || (known.wasRetired && !isRetired(known.record))))
    return [];
  const successors = file.successors
    .flatMap((path) => records.get(path) ?? [])
    .filter((next) => journal === "personal" || journalOf(next) === "shared");
  if (successors.length > 0)
    return successors.map((next) => ({ journal, operation: { op: "memory.supersede", id, by: next.id } }));
  return status === "deprecated" && !known?.wasRetired
    ? [deprecation({ id, journal }, `Its status in ${file.path} retires it.`)]
    : [];
}

function deprecation({ id, journal }: { id: string; journal: JournalName }, reason: string): Step {
  return { journal, operation: { op: "memory.deprecate", id, reason } };
}
