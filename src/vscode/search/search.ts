import * as vscode from "vscode";
import { formatAnchor } from "../../core/anchors/anchor";
import type { Memory } from "../../core/memories/memory";
import { readFilterWords } from "../../core/search/filter-words";
import type { Result } from "../../core/search/search";
import { command, withoutIcons, type Services } from "../workspace/feature";
import { livePick } from "../workspace/live-pick";
import { memoryItem } from "../workspace/targets";

const RESULTS = 30;

/** A live search of every open store. Picking a result opens its Why page. */
export function startSearch(services: Services): void {
  command(services, "search", async () => {
    const placeholder = "Search memories. Narrow with type:gotcha, tag:x, priority:critical or is:superseded";
    const picked = await livePick({ placeholder, whenEmpty: "No memories found" }, async (text) => {
      const { query, filter } = readFilterWords(text);
      const perRoot = services.roots.withStores.map(async (root) => {
        const { memories }: { memories: (Memory & Partial<Result>)[] } = await (query.trim()
          ? root.call("searchMemories", { ...filter, query, limit: RESULTS })
          : root.call("listMemories", { ...filter, limit: RESULTS }));
        const folder = services.roots.all.length > 1 ? [root.folder.name] : [];
        return memories.map((memory) => {
          const { label, description, iconPath } = memoryItem(memory);
          const detail = withoutIcons(
            [...folder, description, ...memory.anchors.map(formatAnchor), ...(memory.reasons ?? [])].join(" · "),
          );
          return {
            label,
            detail,
            iconPath,
            score: memory.score ?? 0,
            reference: { root: root.path, memoryId: memory.id },
          };
        });
      });
      return (await Promise.all(perRoot)).flat().sort((a, b) => b.score - a.score);
    });
    if (picked) await vscode.commands.executeCommand("holdfast.why", picked.reference);
  });
}
