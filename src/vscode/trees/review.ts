import { basename, isAbsolute } from "node:path";
import * as vscode from "vscode";
import type { ReviewItem } from "../../core/review/review";
import type { Problem } from "../../core/store";
import { toMarkdown } from "../../core/text/markdown";
import { count, oneLine } from "../../core/text/plain";
import { command, confirm, requireTrust, setContext, withoutIcons, type Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { fieldOf, rootFor } from "../workspace/targets";
import { createTree, type Tree, type TreeNode } from "./tree";

const PROBLEM_NAMES: Record<Problem["kind"], string> = {
  damaged: "Damaged change file",
  newer: "Needs a newer Holdfast",
  waiting: "Change is waiting",
  link: "Symbolic link",
  unredacted: "Holds forgotten text",
  tracked: "Should not be in git",
};

/** What needs a person: what merges left open, and files that cannot be used. The view is hidden while it is empty. */
export function startReview(services: Services): Tree {
  const { roots, context, log } = services;
  let nodes = Promise.resolve<TreeNode[]>([]);
  const tree = createTree(services, "review", () => nodes);
  const refresh = async () => {
    const loading = (nodes = Promise.all(roots.withStores.map(nodesOf)).then((perRoot) => perRoot.flat()));
    const { length } = await loading;
    if (loading !== nodes) return;
    setContext("needsReview", length > 0);
    tree.view.badge = { value: length, tooltip: `${count(length, "thing")} to review` };
    tree.refresh();
  };
  const refreshOrLog = () => refresh().catch((error: unknown) => log.error(String(error)));

  command(services, "settle", async (argument) => {
    requireTrust();
    const root = await rootFor(services, argument);
    const item = (await root?.call("listReview", {}))?.items.find(({ id }) => id === fieldOf(argument, "itemId"));
    if (root && item) await settle(root, item);
  });
  context.subscriptions.push(roots.onDidChange(refreshOrLog));
  void refreshOrLog();
  return tree;
}

async function nodesOf(root: Root): Promise<TreeNode[]> {
  const [{ items }, { problems }] = await Promise.all([root.call("listReview", {}), root.call("diagnose", {})]);
  return [...items.map((item) => itemNode(root, item)), ...problems.map((problem) => problemNode(root, problem))];
}

function itemNode(root: Root, { id, subject, summary, memoryId }: ReviewItem): TreeNode {
  return {
    root: root.path,
    memoryId,
    item: {
      id: `${root.path}/${id}`,
      label: oneLine(summary),
      description: oneLine(subject, 200),
      tooltip: new vscode.MarkdownString(`${toMarkdown(summary)}:\n\n${toMarkdown(subject)}`),
      iconPath: new vscode.ThemeIcon("git-compare"),
      contextValue: memoryId && "contested",
      command: { command: "holdfast.settle", title: "Settle", arguments: [{ root: root.path, itemId: id }] },
    },
  };
}

function problemNode(root: Root, { kind, path, message }: Problem): TreeNode {
  const uri = isAbsolute(path) ? vscode.Uri.file(path) : root.uriOf(path);
  const isFile = kind !== "link" && kind !== "tracked";
  return {
    item: {
      id: `${root.path}/${kind}/${path}`,
      label: PROBLEM_NAMES[kind],
      description: oneLine(isFile ? basename(path) : path),
      tooltip: `${oneLine(path)}\n${oneLine(message)}`,
      iconPath: new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground")),
      command: isFile ? { command: "vscode.open", title: "Open", arguments: [uri] } : undefined,
    },
  };
}

async function settle(root: Root, { id, summary, subject, choices }: ReviewItem): Promise<void> {
  const items = choices.map(({ label, detail }, index) => ({
    label: withoutIcons(label),
    detail: withoutIcons(detail),
    choice: index + 1,
  }));
  const picked = await vscode.window.showQuickPick(items, {
    title: oneLine(subject, 80),
    placeHolder: `${oneLine(summary)}. Keep which?`,
  });
  if (!picked) return;
  await root.call("settle", { id, choice: picked.choice });
  confirm("Settled");
}
