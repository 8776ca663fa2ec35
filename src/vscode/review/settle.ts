import * as vscode from "vscode";
import { oneLine } from "../../core/base/text/plain";
import type { Result } from "../../core/features/use-cases";
import { withoutIcons } from "../prompts/escape";
import { prompts, showSuccess } from "../prompts/prompts";
import type { Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { commandInRoot, fieldOf, memoryItem } from "../workspace/targets";

const MAX_MEMORIES_SHOWN = 50;

/** The commands on the rows of Review that are neither proposals nor tasks. */
export function startSettling(services: Services): void {
  commandInRoot(services, "settle", async (root, argument) => {
    const { item } = await root.call("findReviewItem", { id: fieldOf(argument, "itemId") });
    if (item) await settle(root, item);
    else showSuccess("That is settled already");
  });
  for (const name of ["stillTrue", "renew", "merge"]) {
    commandInRoot(services, name, async (root, argument) => {
      await root.call("settleWithDefault", { id: fieldOf(argument, "itemId") ?? "" });
      showSuccess("Settled");
    });
  }
}

async function settle(
  root: Root,
  { id, summary, subject, choices, memoryIds = [] }: NonNullable<Result<"findReviewItem">["item"]>,
): Promise<void> {
  const items: (vscode.QuickPickItem & { choice?: number; needsComment?: boolean; memoryId?: string })[] = choices.map(
    ({ label, detail, needsComment, number }) => ({
      needsComment,
      label: withoutIcons(label),
      detail: withoutIcons(detail),
      choice: number,
    }),
  );
  const shown = await Promise.all(
    memoryIds.slice(0, MAX_MEMORIES_SHOWN).map((each) => root.call("getMemory", { id: each })),
  );
  if (shown.length > 0) items.push({ label: "Open a memory", kind: vscode.QuickPickItemKind.Separator });
  items.push(...shown.map(({ memory }) => ({ ...memoryItem(memory), memoryId: memory.id })));
  const picked = await prompts.pick(items, {
    title: oneLine(subject, 80),
    placeHolder: oneLine(summary),
  });
  if (picked?.memoryId)
    await vscode.commands.executeCommand("holdfast.why", { root: root.path, memoryId: picked.memoryId });
  if (!picked?.choice) return;
  const comment = picked.needsComment ? await prompts.input({ prompt: "What must change?" }) : "";
  if (comment === undefined) return;
  await root.call("settle", { id, choice: picked.choice, comment });
  showSuccess("Settled");
}
