import * as vscode from "vscode";
import type { ReviewItem } from "../../core/features/review/item";
import { oneLine } from "../../core/base/text/plain";
import { confirm, withoutIcons, type Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { commandInRoot, fieldOf } from "../workspace/targets";

/** The commands on the rows of Review that are neither proposals nor tasks. */
export function startSettling(services: Services): void {
  commandInRoot(services, "settle", async (root, argument) => {
    const { item } = await root.call("findReviewItem", { id: fieldOf(argument, "itemId") });
    if (item) await settle(root, item);
    else confirm("That is settled already");
  });
  // The first choice of these kinds is the one that most people take, so it has a button of its own.
  for (const name of ["stillTrue", "renew", "merge"]) {
    commandInRoot(services, name, async (root, argument) => {
      await root.call("settle", { id: fieldOf(argument, "itemId") ?? "", choice: 1 });
      confirm("Settled");
    });
  }
}

async function settle(root: Root, { id, summary, subject, choices }: ReviewItem): Promise<void> {
  const items = choices.map(({ label, detail, needsComment }, index) => ({
    needsComment,
    label: withoutIcons(label),
    detail: withoutIcons(detail),
    choice: index + 1,
  }));
  const picked = await vscode.window.showQuickPick(items, {
    title: oneLine(subject, 80),
    placeHolder: oneLine(summary),
  });
  if (!picked) return;
  const comment = picked.needsComment ? await vscode.window.showInputBox({ prompt: "What must change?" }) : "";
  if (comment === undefined) return;
  await root.call("settle", { id, choice: picked.choice, comment });
  confirm("Settled");
}
