import { pairRules } from "../../analysis/rules/pairing";
import { pointersIn } from "../../analysis/rules/pointers";
import type { Rule } from "../../analysis/rules/rule";
import { groupBy } from "../../base/lists";
import { formatAnchor } from "../../model/anchors/anchor";
import type { Entry } from "../../model/changes/change";
import { credentialIn } from "../../model/changes/credentials";
import { readChange } from "../../model/changes/read";
import { OVERLAY_ID } from "../../model/changes/sources";
import { foldMemory, isCurrent, isDeleted, type MemoryRecord } from "../../model/fold/memory-record";
import { formatGuard } from "../../model/memories/guard";
import { typeName } from "../../model/memories/vocabulary";
import type { KnownSource } from "../../ports/sources";
import type { Ports } from "../../ports/workspace";
import { importedAs, ruleId } from "../../read/sources/imported";
import { movedFrom, originAmong } from "../../read/sources/moved";
import { asFormerRule } from "../import/former-rule";
import { rulesOfSource } from "../sources/read";

/** What a branch does to a memory, in words. */
export interface MemoryChange {
  id: string;
  action: "added" | "reworded" | "superseded" | "updated" | "deprecated" | "deleted" | "restored" | "forgotten";
  before?: string;
  after?: string;
  /** For "updated", whose `before` and `after` describe the fields: the memory's text. */
  content?: string;
}

type ChangePorts = Ports<"files" | "git" | "modules" | "records" | "sources">;

/** What the working tree does to the shared memories, compared with a commit: in the journal, and in followed files. */
export function changesSince(workspace: ChangePorts, base: string, touched: string[]): MemoryChange[] {
  const { files, git, records, sources } = workspace;
  const { added, removed } = git.journalChangesFrom(base);
  const addedEntries = added.flatMap((path) => entriesIn(files.read(path)));
  const removedEntries = [...git.textsAt(base, removed).values()].flatMap(entriesIn);
  const newIds = new Set(addedEntries.map(({ change }) => change.id));
  const removedById = groupBy(removedEntries, ({ operation }) => operation.id);
  // For a file that was followed already, an import only writes down what applied anyway.
  const followed = sources
    .all()
    .filter((source) => source.followed && source.journal === "shared" && !newIds.has(source.header?.id ?? ""));
  const isEcho = ({ change, operation }: Entry) =>
    change.source.kind === "import" && followed.some(({ path }) => path === records.get(operation.id)?.provenance.file);

  const ids = new Set(
    [...addedEntries.filter((entry) => !isEcho(entry)), ...removedEntries].map(({ operation }) => operation.id),
  );
  const inJournal = [...ids].flatMap((id): MemoryChange[] => {
    const now = records.history(id).filter(({ journal, change }) => journal === "shared" && change.id !== OVERLAY_ID);
    if (now.some(({ operation, change }) => operation.op === "memory.forget" && newIds.has(change.id)))
      return [{ id, action: "forgotten" }];
    const earlier = [
      ...now.filter((entry) => !newIds.has(entry.change.id) || isEcho(entry)),
      ...(removedById.get(id) ?? []),
    ];
    return records.forgottenIds().has(id) ? [] : changeOf(workspace, foldMemory(earlier), foldMemory(now));
  });
  const successors = new Set(inJournal.flatMap(({ action, after }) => (action === "superseded" ? after : [])));
  return [
    ...inJournal.filter(({ action, after }) => action !== "added" || !successors.has(after)),
    ...followed
      .filter(({ path }) => [path, ...movedFrom(files, path)].some((each) => touched.includes(each)))
      .filter(({ path }) => !originAmong(files, sources.all(), path))
      .flatMap((source) => changesInFile(workspace, base, source)),
  ];
}

function entriesIn(text = ""): Entry[] {
  const reading = readChange(text);
  if (!("change" in reading)) return [];
  const { change } = reading;
  return change.operations.map((operation, position) => ({ journal: "shared", change, position, operation }));
}

function changeOf(workspace: ChangePorts, old?: MemoryRecord, now?: MemoryRecord): MemoryChange[] {
  const [before, after] = [old, now].map((record) => (record && isCurrent(record) ? record.fields.content : undefined));
  const id = (now ?? old)?.id ?? "";
  if (before === undefined) return after === undefined ? [] : [{ id, action: old ? "restored" : "added", after }];
  if (after === undefined) {
    if (!now || isDeleted(now)) return [{ id, action: "deleted", before }];
    const successor = latestSuccessor(workspace, now);
    return [
      successor
        ? { id, action: "superseded", before, after: successor.fields.content }
        : { id, action: "deprecated", before },
    ];
  }
  const [were, are] = [detailsOf(workspace, old), detailsOf(workspace, now)];
  const only = (these: string[], others: string[]) => these.filter((each) => !others.includes(each)).join("; ");
  const details = { before: only(were, are), after: only(are, were) };
  return [
    ...(before === after ? [] : [{ id, action: "reworded", before, after } as const]),
    ...(details.before || details.after ? [{ id, action: "updated", ...details, content: after } as const] : []),
  ];
}

function latestSuccessor({ records }: ChangePorts, record: MemoryRecord): MemoryRecord | undefined {
  const chain = new Map([[record.id, record]]);
  for (const each of chain.values()) {
    const next = records.get(each.supersessions.at(-1)?.by ?? "");
    if (next?.journal === "shared") chain.set(next.id, next);
  }
  return [...chain.values()].slice(1).at(-1);
}

/** Confidence is left out, since every verification changes it. */
function detailsOf({ modules }: ChangePorts, record?: MemoryRecord): string[] {
  if (!record) return [];
  const { fields, anchors, tags, guards, metadata, pins } = record;
  return [
    `a ${typeName(fields.type)}`,
    `${fields.priority} priority`,
    fields.status,
    `in the namespace ${fields.namespace}`,
    fields.title ? `titled "${fields.title}"` : "without a title",
    fields.ttl ? "with a time limit" : "without a time limit",
    anchors.length > 0 ? `on ${anchors.map(formatAnchor).join(", ")}` : "project-wide",
    tags.length > 0 ? `tagged ${tags.join(", ")}` : "without tags",
    guards.length > 0 ? `guarded by ${guards.map(formatGuard).join(", ")}` : "without guards",
    ...Object.entries(metadata).map(([key, value]) => `${key} = ${String(value)}`),
    ...pins.map(
      ({ module }) => `pinned to ${modules.all().find(({ id }) => id === module)?.fields.name ?? "a module"}`,
    ),
  ];
}

function changesInFile(workspace: ChangePorts, base: string, source: KnownSource): MemoryChange[] {
  const { files, git, records, sources } = workspace;
  const { path } = source;
  const state = sources.states().get(path);
  if (!state || state.standing === "gone" || state.problem) return [];
  const isShown = ({ content, status }: Rule) =>
    status !== "deprecated" && !credentialIn(content) && !records.forgottenIds().has(ruleId(path, content, 0));
  const rulesIn = (read: (path: string) => string | undefined) =>
    new Map(
      rulesOfSource(files, source, read)
        .filter(isShown)
        .map(({ content, line }) => [content, { path, line, content }]),
    );
  const text = git.textsAt(base, [path]).get(path) ?? "";
  const texts = new Map([
    [path, text],
    ...git.textsAt(
      base,
      pointersIn(path, text).map((each) => each.path),
    ),
  ]);
  const [were, are] = [rulesIn((each) => texts.get(each)), rulesIn((each) => files.read(each))];
  const idOf = (content: string) => records.withContent(content).find(({ journal }) => journal === "shared")?.id;
  const former = [...were.values()].flatMap((rule) => {
    if (are.has(rule.content)) return [];
    const id = idOf(rule.content) ?? ruleId(path, rule.content, 0);
    const imported = importedAs(workspace, id);
    return { isWholeFile: source.tool === "adr", ...(imported && asFormerRule(imported)), ...rule, id };
  });
  const written = [...are.values()].filter(({ content }) => !were.has(content));
  const pairs = pairRules(former, written);
  const paired = new Set(pairs.values());
  return [
    ...written.flatMap((rule): MemoryChange[] => {
      const [id, before, after] = [idOf(rule.content), pairs.get(rule)?.content, rule.content];
      if (id === undefined) return [];
      return [before === undefined ? { id, action: "added", after } : { id, action: "reworded", before, after }];
    }),
    ...former
      .filter((old) => !paired.has(old) && !state.held.includes(old.id))
      .map(({ id, content }): MemoryChange => ({ id, action: "deprecated", before: content })),
  ];
}
