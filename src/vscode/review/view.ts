import { basename, isAbsolute } from "node:path";
import * as vscode from "vscode";
import { gistOf } from "../../core/base/text/heading";
import { toMarkdown } from "../../core/base/text/markdown";
import { count, oneLine, withCommas } from "../../core/base/text/plain";
import type { Affected } from "../../core/features/check/affected";
import type { ReviewItem } from "../../core/features/review/item";
import { SUGGESTING } from "../../core/features/suggestions/suggestion";
import type { Problem } from "../../core/ports/store";
import { createTree, groupNode, moreNode, type Tree, type TreeNode } from "../trees/tree";
import { setContext } from "../workspace/context-keys";
import type { Services } from "../workspace/feature";
import { logError } from "../workspace/log";
import { oneAtATime } from "../workspace/one-at-a-time";
import type { Root } from "../workspace/root";
import { affectedGroup } from "./affected";
import type { Proposal } from "../../core/model/memories/memory";
import { startModelCheck } from "./model-check";

const PROBLEM_NAMES: Record<Problem["kind"], string> = {
  damaged: "Damaged change file",
  newer: "Needs a newer Holdfast",
  waiting: "Change is waiting",
  link: "Symbolic link",
  unredacted: "Holds forgotten text",
  tracked: "Should not be in git",
  workflow: "Workflow has an error",
  sparse: "Left out of this checkout",
  scope: "Moved section has no files",
  git: "Git failed",
};

const ICONS: Record<ReviewItem["kind"], string> = {
  task: "tasklist",
  proposal: "sparkle",
  conflict: "git-compare",
  "concurrent-edit": "git-merge",
  dispute: "git-merge",
  cycle: "git-merge",
  change: "link",
  source: "diff",
  stale: "warning",
  expired: "watch",
  duplicate: "files",
  unverified: "history",
};

/** A narrow view cuts the summary off, so the icon and the first word say what a proposal would do. */
const ACTIONS: Record<Proposal["action"], [word: string, icon: string, color: string]> = {
  add: ["Add", "diff-added", "charts.green"],
  update: ["Update", "edit", "charts.blue"],
  supersede: ["Supersede", "arrow-swap", "charts.yellow"],
  merge: ["Merge", "merge", "charts.purple"],
};

/** A longer group starts collapsed, so that the other groups stay visible. */
const LONGEST_OPEN_GROUP = 10;

/** The items that need a decision, and the files that cannot be used. The view is hidden while it is empty. */
export function startReview(services: Services): Tree {
  const { roots, context, log, staleness, idleJobs } = services;
  const affected = new Map<string, Affected[]>();
  let nodes: TreeNode[] = [];
  let shown = "";
  const tree = createTree(services, "review", () => Promise.resolve(nodes), true);
  const refresh = oneAtATime(log, async () => {
    const loaded = await Promise.all(
      roots.withStores.map((root) => load(root, affected.get(root.path) ?? [], roots.withStores.length > 1)),
    );
    // A click on a row is lost if the row is replaced just then, so the rows stay unless they differ.
    const now = JSON.stringify(loaded.map(({ source }) => source));
    if (now === shown) return;
    shown = now;
    const value = loaded.reduce((sum, { total }) => sum + total, 0);
    nodes = loaded.flatMap(({ top }) => top);
    // The badge counts decisions, and an affected memory asks for none.
    setContext("needsReview", nodes.length > 0);
    tree.view.badge = { value, tooltip: value > 0 ? `${count(value, "thing")} to review` : "" };
    tree.refresh();
  });
  idleJobs.add(async () => {
    for (const root of roots.withStores)
      await root.call("listAffected", {}).then(
        (result) => affected.set(root.path, result.affected),
        (error: unknown) => logError(log, error),
      );
    refresh();
  });
  startModelCheck(services, refresh);
  context.subscriptions.push(roots.onDidChange(refresh), staleness.onDidCheck(refresh));
  refresh();
  return tree;
}

async function load(root: Root, affected: Affected[], isOneOfSeveral: boolean) {
  const { groups, problems, total } = await root.call("viewReview", {});
  const source = [root.path, groups, problems, total, affected];
  const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const groupNodes = groups.map(({ title, items, total: size, proposalIds }): TreeNode => {
    const item = {
      id: `${root.path}/${title}`,
      label: oneLine(title),
      description: `${withCommas(size)}${isOneOfSeveral ? ` in ${root.folder.name}` : ""}`,
      contextValue: proposalIds.length > 0 ? "proposals" : undefined,
      collapsibleState: size > LONGEST_OPEN_GROUP ? Collapsed : Expanded,
    };
    const members = () => [...items.map((each) => itemNode(root, each)), ...moreNode(item.id, size - items.length)];
    return { ...groupNode(item, members), root: root.path, proposalIds: proposalIds.join(" ") || undefined };
  });
  return {
    top: [
      ...problems.map((problem) => problemNode(root, problem)),
      ...groupNodes,
      ...affectedGroup(root, affected, isOneOfSeveral),
    ],
    total,
    source,
  };
}

function itemNode(root: Root, item: ReviewItem): TreeNode {
  const { id, kind, action, subject, summary, memoryId, taskId, choices, guards } = item;
  const [word, icon = ICONS[kind], color] = action ? ACTIONS[action] : [];
  // A suggestion's group says what it is.
  const prefix = word && item.agent !== SUGGESTING ? `${word}${guards ? ", with a guard" : ""}: ` : "";
  const text = prefix + gistOf(subject);
  const isProposal = kind === "proposal";
  const waiting = choices.some(({ needsComment }) => needsComment) ? "waiting sendBack" : "waiting";
  const reference = { root: root.path, memoryId, workId: taskId, itemId: isProposal ? undefined : id };
  return {
    ...reference,
    tooltip: () => new vscode.MarkdownString(`**${toMarkdown(oneLine(summary))}**\n\n${toMarkdown(subject)}`),
    text: `${text}\n- ${summary}`,
    item: {
      id: `${root.path}/${id}`,
      label: oneLine(text, 200),
      description: oneLine(summary),
      iconPath: new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined),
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
  const isFile = !["link", "tracked", "sparse", "git"].includes(kind);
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
