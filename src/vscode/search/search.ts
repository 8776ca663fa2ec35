import * as vscode from "vscode";
import { isEmpty } from "../../core/base/objects";
import { formatAnchor } from "../../core/model/anchors/anchor";
import type { Memory } from "../../core/model/memories/memory";
import type { SearchResult } from "../../core/read/search/search";
import { suggestMeaningSearch } from "../meaning/model";
import { withoutIcons } from "../prompts/escape";
import { prompts } from "../prompts/prompts";
import { command, reportErrors, type Services } from "../workspace/feature";
import { memoryItem } from "../workspace/targets";

const RESULTS = 30;
const PASSAGES = 5;

/** A live search of every open store, and then of its evidence. Picking a memory opens its Why page. */
export function startSearch(services: Services): void {
  command(services, "search", async () => {
    const placeholder = "Search memories. Narrow with type:gotcha, tag:x, priority:critical or is:superseded";
    const typed = { text: "" };
    const picked = await prompts.livePick({ placeholder, whenEmpty: "No memories found" }, (text) =>
      itemsFor(services, (typed.text = text)),
    );
    if (picked) await picked.open();
    else if (typed.text) void reportErrors(services.log, () => suggestMeaningSearch(services));
  });
}

async function itemsFor({ roots }: Services, text: string) {
  const { readFilterWords } = await import("../../core/analysis/words/filter-words");
  const { evidenceItem } = await import("./evidence-item");
  const { query, filter, hint } = readFilterWords(text);
  const perRoot = roots.withStores.map(async (root) => {
    const { memories }: { memories: (Memory & Partial<SearchResult>)[] } = await (query.trim()
      ? root.call("searchMemories", { ...filter, query, limit: RESULTS })
      : root.call("listMemories", { ...filter, limit: RESULTS }));
    const folder = roots.all.length > 1 ? [root.folder.name] : [];
    return memories.map((memory) => {
      const { label, description, iconPath } = memoryItem(memory);
      const facts = [...folder, description, ...memory.anchors.map(formatAnchor), ...(memory.reasons ?? [])];
      const open = () => vscode.commands.executeCommand("holdfast.why", { root: root.path, memoryId: memory.id });
      return { label, detail: withoutIcons(facts.join(" · ")), iconPath, score: memory.score ?? 0, open };
    });
  });
  const evidence = (query.trim() && isEmpty(filter) ? roots.withStores : []).map(async (root) =>
    (await root.call("searchEvidence", { query, limit: PASSAGES })).evidence.map((each) => evidenceItem(root, each)),
  );
  const [memories, passages] = await Promise.all([Promise.all(perRoot), Promise.all(evidence)]);
  const hints = hint ? [{ label: "$(info) Not a filter", detail: withoutIcons(hint), open: () => undefined }] : [];
  return [...hints, ...memories.flat().sort((a, b) => b.score - a.score), ...passages.flat()];
}
