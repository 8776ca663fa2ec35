import { LONGEST_RULE } from "../../analysis/rules/long-rules";
import { listItem, toCompactMarkdown } from "../../base/text/markdown";
import { oneLine } from "../../base/text/plain";
import type { Item } from "../../model/hook-events";
import { hashContent } from "../../model/memories/fields";
import type { Memory, StoredMemory } from "../../model/memories/memory";
import { isVisibleTo, shortId } from "../../model/memories/vocabulary";
import type { PresentPorts, Workspace } from "../../ports/workspace";
import { applicableToAny } from "../../read/applicable/applicable";
import { describeGuard } from "../../read/guards/describe";
import { present, presentFollowed } from "../../read/memories/present";
import { answersTo } from "../../read/relevance/answers";
import { withExceptions } from "../../read/relevance/exceptions";
import { TreeTies } from "../../read/relevance/ties";
import { DECIDING_FILES, fileReadBy } from "../../read/sources/readers";
import { entryOf } from "../packs/render";
import { type BriefInput, type BriefSource, BUDGETS, chooseItems, type MemoryItem } from "./choose";
import { SECTION_KEY, sectionsToTell } from "./moved";
import { PromptTest, rarityTest } from "./prompt";

const MAX_FOR_A_PROMPT = 3;
const MAX_COMPARED = 20;

export interface Brief {
  items: Item[];
  /** The files, besides the journals, on which the answer depends. */
  sources: string[];
}

/** What an agent should be told now, unasked. It counts as no use, since nobody chose it. */
export function briefAgent(workspace: Workspace, input: BriefInput): Brief {
  const { reader, prompt } = input;
  const source: BriefSource<Memory, MemoryItem> = {
    files: workspace.files,
    ties: new TreeTies(workspace),
    movedSections: () => {
      const tellable = (id: string) =>
        [currentMemory(workspace, id)].find((memory) => memory && isVisibleTo(memory.namespace, reader));
      return sectionsToTell(workspace, tellable, itemOf, (item) => item);
    },
    applyingTo: (file) => applicableToAny(workspace, [{ file: file && `./${file}` }]),
    itemsOf: (memory, ranked, room) =>
      Math.min(memory.content.length, LONGEST_RULE) > room || !isForAgent(workspace, reader, memory)
        ? []
        : withExceptions(workspace, memory, ranked)
            .flatMap((id) => currentMemory(workspace, id) ?? [])
            .filter((each) => isForAgent(workspace, reader, each))
            .map(itemOf),
  };
  const { corrections, successors } = changedSince(workspace, new Set(input.told));
  const items = chooseItems(source, input, [
    [successors, BUDGETS.file],
    [prompt ? bearingOn(workspace, prompt, reader) : [], BUDGETS.prompt],
  ]);
  return { items: [...corrections, ...items], sources: sourcesOf(workspace) };
}

export function isForAgent(workspace: Workspace, reader: string, memory: Memory): boolean {
  return isVisibleTo(memory.namespace, reader) && !fileReadBy(workspace, reader, memory);
}

export function sourcesOf({ sources }: Workspace): string[] {
  return [...new Set([...DECIDING_FILES, ...sources.all().map(({ path }) => path)])];
}

/** The few memories that clearly bear on a prompt. */
function bearingOn(workspace: Workspace, prompt: string, reader: string): Memory[] {
  const test = new PromptTest(prompt, rarityTest(workspace.search.index({ reader })));
  return answersTo(workspace, test.prompt, { reader }, 0)
    .answers.slice(0, MAX_COMPARED)
    .filter(({ memory }) => test.passes(memory))
    .slice(0, MAX_FOR_A_PROMPT)
    .map(({ memory }) => present(workspace, memory));
}

/** What has become of the memories that an agent was told: those that no longer hold, and their present versions. */
function changedSince(workspace: Workspace, told: Set<string>): { corrections: Item[]; successors: Memory[] } {
  const ids = new Set([...told].filter((key) => !key.endsWith(SECTION_KEY)).map((key) => key.split(" ")[0] ?? ""));
  const versions = (id: string) => workspace.memories.currentVersions(id);
  // One query for all, which the lookups below then find done.
  workspace.memories.getAll([...ids]);
  const changed = [...ids].filter((id) => !versions(id).some((each) => each.id === id && told.has(keyOf(each))));
  return {
    corrections: changed
      .filter(
        (id) => !told.has(`${id} retired`) && !versions(id).some((each) => each.id === workspace.memories.get(id)?.id),
      )
      .slice(0, 20)
      .map((id) => ({ key: `${id} retired`, text: listItem(`[${shortId(id)}] **No longer holds.** Disregard it.`) })),
    successors: changed.flatMap(versions).flatMap(({ id }) => currentMemory(workspace, id) ?? []),
  };
}

function currentMemory(workspace: PresentPorts, id: string): Memory | undefined {
  const stored = workspace.memories.get(id);
  const memory = stored && presentFollowed(workspace, stored);
  return memory && !memory.expired && (memory.status === "active" || memory.status === "stable") ? memory : undefined;
}

function keyOf({ id, type, priority, title, content, guards }: Memory | StoredMemory): string {
  return `${id} ${hashContent(JSON.stringify([type, priority, title, content, guards])).slice(0, 8)}`;
}

export function itemOf(memory: Memory): MemoryItem {
  const notes = [
    memory.content.length > LONGEST_RULE && "Cut short: holdfast_explain_memory gives it whole.",
    memory.guards.length > 0 && `Enforced: it ${oneLine(memory.guards.map(describeGuard).join(", "), 200)}.`,
  ].filter((note) => note !== false);
  const text = entryOf(memory, LONGEST_RULE, true) + notes.map((note) => `  ${toCompactMarkdown(note)}\n`).join("");
  return { id: memory.id, key: keyOf(memory), text };
}
