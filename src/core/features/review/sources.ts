import { splitHeading } from "../../base/text/heading";
import { count } from "../../base/text/plain";
import type { Step } from "../../model/changes/change";
import type { StoredMemory } from "../../model/memories/memory";
import { highestOf } from "../../model/memories/vocabulary";
import type { KnownSource, SourceState } from "../../ports/sources";
import type { Workspace } from "../../ports/workspace";
import { ruleFileOf } from "../../read/sources/rule-file";
import { commit } from "../../write/commit";
import { creation } from "../../write/memories/details";
import { importRules } from "../import/rules";
import { verifyMemories } from "../lifecycle/verify";
import { itemId, type OpenItem } from "./item";

/** What the rule files leave for a person to decide. */
export function sourceItems(workspace: Workspace): OpenItem[] {
  return workspace.sources.all().flatMap((source) => {
    const state = workspace.sources.states().get(source.path);
    if (!state) return [];
    return [
      ...state.removed.flatMap((id) => removedItem(workspace, source, id)),
      ...state.bothChanged.flatMap((change) => bothChangedItem(workspace, source, change)),
      ...driftItem(workspace, source, state),
    ];
  });
}

function removedItem(workspace: Workspace, { path }: KnownSource, id: string): OpenItem[] {
  const [record, memory] = [workspace.records.get(id), workspace.memories.get(id)];
  // Another file, or a person, may still have the same text.
  if (!record || memory?.status !== "deprecated") return [];
  const { fields, anchors, tags, guards, metadata, pins, journal } = record;
  const keep = (): Step[] => [
    { journal, operation: creation(workspace.newId(), { fields, anchors, tags, guards, metadata, pins }) },
  ];
  const write = (steps: Step[]) => commit(workspace, steps, { allowSecret: true, dependsOn: [id] });
  return [
    {
      ...about(memory, "removed"),
      summary: `It was removed from ${path}, and no longer applies`,
      choices: [
        { label: "Let it go", detail: "it stays retired", take: () => write([]) },
        { label: "Keep it", detail: "it applies again, as a memory of its own", take: () => write(keep()) },
      ],
    },
  ];
}

function bothChangedItem(
  workspace: Workspace,
  { path, tool, base = "", followed, journal, excluded }: KnownSource,
  { id, ruleId, content }: SourceState["bothChanged"][number],
): OpenItem[] {
  // A rule that a person deleted or deprecated stays out without a question.
  const [memory] = workspace.memories.currentVersions(id);
  if (!memory || excluded.some((each) => each.id === ruleId)) return [];
  if (splitHeading(memory.content).body === splitHeading(content).body) return [];
  const record = { path, tool, base, followed, exclude: [{ id: ruleId }] };
  return [
    {
      ...about(memory, ruleId),
      summary: `It was changed both here and in ${path}`,
      versions: [
        { text: memory.content, note: "the memory" },
        { text: content, note: path },
      ],
      choices: [
        {
          label: "Keep the memory's text",
          detail: memory.content,
          take: () => commit(workspace, [], { sources: [{ journal, record }] }),
        },
        {
          label: `Take the text in ${path}`,
          detail: content,
          take: () => importRules(workspace, { paths: [`./${path}`], pair: { ruleId, memoryId: memory.id } }),
        },
      ],
    },
  ];
}

function driftItem(
  workspace: Workspace,
  { path, followed }: KnownSource,
  { drifted, problem }: SourceState,
): OpenItem[] {
  const memories = workspace.memories.getAll(drifted).filter((memory) => ruleFileOf(workspace, memory)?.drifted);
  const ids = memories.map(({ id }) => id);
  if (ids.length === 0) return [];
  const follow = {
    label: "Follow the file",
    detail: "its present text applies, and so do later edits",
    take: () => importRules(workspace, { paths: [`./${path}`] }),
  };
  return [
    {
      id: itemId("source", path, ...ids),
      kind: "source",
      priority: highestOf(memories),
      memoryIds: ids,
      subject: `${path} has changed since it was imported`,
      summary: problem ?? `${count(ids.length, "rule")} reworded or removed there`,
      choices: [
        ...(followed || problem ? [] : [follow]),
        {
          label: "Still true",
          detail: "these memories stay as they are, without the mark",
          take: () => verifyMemories(workspace, { ids }),
        },
      ],
    },
  ];
}

function about({ id, content, priority, updatedAt }: StoredMemory, cause: string) {
  return {
    id: itemId("source", cause, id, updatedAt),
    kind: "source",
    memoryId: id,
    subject: content,
    priority,
  } as const;
}
