import { basename, isAbsolute } from "node:path";
import * as vscode from "vscode";
import { groupsOf } from "../../core/review/groups";
import type { ReviewItem } from "../../core/review/item";
import type { Problem } from "../../core/store";
import { gistOf } from "../../core/text/heading";
import { toMarkdown } from "../../core/text/markdown";
import { count, oneLine } from "../../core/text/plain";
import { createTree, groupNode, type Tree, type TreeNode } from "../trees/tree";
import { command, confirm, requireTrust, setContext, withoutIcons, type Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { fieldOf, rootFor } from "../workspace/targets";

const PROBLEM_NAMES: Record<Problem["kind"], string> = {
  damaged: "Damaged change file",
  newer: "Needs a newer Holdfast",
  waiting: "Change is waiting",
  link: "Symbolic link",
  unredacted: "Holds forgotten text",
  tracked: "Should not be in git",
  workflow: "Workflow has an error",
};

const ICONS: Record<ReviewItem["kind"], string> = {
  task: "tasklist",
  proposal: "sparkle",
  conflict: "git-compare",
  "concurrent-edit": "git-merge",
  dispute: "git-merge",
  cycle: "git-merge",
  stale: "warning",
  expired: "watch",
  duplicate: "files",
  unverified: "history",
};

/** A longer group starts closed, so that it does not bury the rest. */
const LONGEST_OPEN_GROUP = 10;

/** What needs a person, and the files that cannot be used. The view is hidden while it is empty. */
export function startReview(services: Services): Tree {
  const { roots, context, log } = services;
  let latest = Promise.resolve<{ nodes: TreeNode[]; amount: number }[]>([]);
  const tree = createTree(services, "review", async () => (await latest).flatMap(({ nodes }) => nodes), true);
  const refresh = async () => {
    const loading = (latest = Promise.all(roots.withStores.map((root) => load(root, roots.withStores.length > 1))));
    const value = (await loading).reduce((sum, { amount }) => sum + amount, 0);
    if (loading !== latest) return;
    setContext("needsReview", value > 0);
    tree.view.badge = { value, tooltip: value > 0 ? `${count(value, "thing")} to review` : "" };
    tree.refresh();
  };
  const refreshOrLog = () => refresh().catch((error: unknown) => log.error(String(error)));

  command(services, "settle", async (argument) => {
    requireTrust();
    const root = await rootFor(services, argument);
    const item = (await root?.call("listReview", { quick: true }))?.items.find(
      ({ id }) => id === fieldOf(argument, "itemId"),
    );
    if (root && item) await settle(root, item);
    else confirm("That is settled already");
  });
  // The first choice of these kinds is the one that most people take, so it has a button of its own.
  for (const name of ["stillTrue", "renew", "merge"]) {
    command(services, name, async (argument) => {
      requireTrust();
      const root = await rootFor(services, argument);
      if (await root?.call("settle", { id: fieldOf(argument, "itemId") ?? "", choice: 1 })) confirm("Settled");
    });
  }
  context.subscriptions.push(roots.onDidChange(refreshOrLog), services.staleness.onDidLook(refreshOrLog));
  void refreshOrLog();
  return tree;
}

async function load(root: Root, isOneOfSeveral: boolean) {
  const [{ items }, { problems }] = await Promise.all([
    root.call("listReview", { quick: true }),
    root.call("diagnose", {}),
  ]);
  const groups = groupsOf(items).map(({ title, items: members }): TreeNode => {
    const proposalIds = members[0]?.kind === "proposal" ? members.map(({ id }) => id).join(" ") : undefined;
    const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const item = {
      id: `${root.path}/${title}`,
      label: oneLine(title),
      description: `${members.length}${isOneOfSeveral ? ` in ${root.folder.name}` : ""}`,
      contextValue: proposalIds && "proposals",
      collapsibleState: members.length > LONGEST_OPEN_GROUP ? Collapsed : Expanded,
    };
    return { ...groupNode(item, () => members.map((member) => itemNode(root, member))), root: root.path, proposalIds };
  });
  const nodes = [...problems.map((problem) => problemNode(root, problem)), ...groups];
  return { nodes, amount: items.length + problems.length };
}

function itemNode(root: Root, { id, kind, subject, summary, memoryId, taskId, choices }: ReviewItem): TreeNode {
  const isProposal = kind === "proposal";
  const waiting = choices.some(({ needsComment }) => needsComment) ? "waiting sendBack" : "waiting";
  const reference = { root: root.path, memoryId, workId: taskId, itemId: isProposal ? undefined : id };
  return {
    ...reference,
    item: {
      id: `${root.path}/${id}`,
      label: oneLine(gistOf(subject), 200),
      description: oneLine(summary),
      tooltip: new vscode.MarkdownString(`**${toMarkdown(oneLine(summary))}**\n\n${toMarkdown(subject)}`),
      iconPath: new vscode.ThemeIcon(ICONS[kind]),
      contextValue: isProposal ? "proposal" : kind === "task" ? waiting : memoryId && `contested ${kind}`,
      command: {
        command: isProposal ? "holdfast.why" : kind === "task" ? "holdfast.showTask" : "holdfast.settle",
        title: "Review",
        arguments: [reference],
      },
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
