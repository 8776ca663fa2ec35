import * as vscode from "vscode";
import { gistOf } from "../../core/base/text/heading";
import { oneLine } from "../../core/base/text/plain";
import type { Memory } from "../../core/model/memories/memory";
import { typeName } from "../../core/model/memories/vocabulary";
import { cautionsOf, marksOf, mayBeStale } from "../../core/read/memories/describe";
import { memoryCard } from "../marks/card";
import type { Services } from "../workspace/feature";
import { logError } from "../workspace/log";
import type { MemoryReference } from "../workspace/targets";
import { iconOf } from "./icons";

/** A row with a stable id. Commands receive it as their argument, and read the reference in it. */
export interface TreeNode extends Partial<MemoryReference> {
  item: Pick<vscode.TreeItem, keyof vscode.TreeItem> & { id: string };
  moduleId?: string;
  itemId?: string;
  workId?: string;
  /** Separated by spaces. */
  proposalIds?: string;
  /** Computed lazily, since few tooltips are ever shown. */
  tooltip?: () => vscode.MarkdownString;
  children?: () => TreeNode[] | Promise<TreeNode[]>;
}

export interface Tree {
  view: vscode.TreeView<TreeNode>;
  top: () => Promise<TreeNode[]>;
  refresh: () => void;
}

export function createTree(
  { context, log }: Services,
  name: string,
  top: () => Promise<TreeNode[]>,
  canSelectMany = false,
): Tree {
  const changed = new vscode.EventEmitter<undefined>();
  const view = vscode.window.createTreeView<TreeNode>(`holdfast.${name}`, {
    canSelectMany,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (node) => Object.assign(new vscode.TreeItem(""), node.item),
      resolveTreeItem: (item, node) => Object.assign(item, node.tooltip && { tooltip: node.tooltip() }),
      async getChildren(node) {
        try {
          return await (node ? (node.children?.() ?? []) : top());
        } catch (error) {
          return [failureNode(node?.item.id ?? name, logError(log, error))];
        }
      },
    },
  });
  context.subscriptions.push(view, changed);
  return { view, top, refresh: () => changed.fire(undefined) };
}

export function groupNode(item: TreeNode["item"], children: TreeNode["children"]): TreeNode {
  return { item: { collapsibleState: vscode.TreeItemCollapsibleState.Expanded, ...item }, children };
}

export const SEARCH = { command: "holdfast.search", title: "Search" };

/** The last row of a group that shows only its first members, if it does. */
export function moreNode(parentId: string, amount: number, command?: vscode.Command): TreeNode[] {
  const item = {
    id: `${parentId}/more`,
    label: command?.title ?? "More follow as these are settled",
    description: `${amount.toLocaleString("en-US")} more`,
    iconPath: new vscode.ThemeIcon("ellipsis"),
    command,
  };
  return amount > 0 ? [{ item }] : [];
}

function failureNode(parentId: string, message: string): TreeNode {
  return {
    item: {
      id: `${parentId}/failure`,
      label: oneLine(message),
      iconPath: new vscode.ThemeIcon("error", new vscode.ThemeColor("list.errorForeground")),
      command: { command: "holdfast.showLog", title: "Show Log" },
    },
  };
}

export function memoryNode(
  parentId: string,
  reference: MemoryReference,
  memory: Memory,
  reasons: string[] = [],
): TreeNode {
  const text = oneLine(memory.title ?? gistOf(memory.content), 200);
  const isGone = memory.status === "deprecated" || memory.expired;
  const facets = [
    "memory",
    memory.status === "deprecated" ? "retired" : "current",
    memory.private ? "private" : "shared",
    mayBeStale(memory) ? "stale" : "sound",
  ];
  return {
    ...reference,
    tooltip: () => memoryCard(memory, reasons),
    item: {
      id: `${parentId}/${memory.id}`,
      label: isGone ? `(${memory.supersededBy ? "superseded" : (cautionsOf(memory)[0] ?? "")}) ${text}` : text,
      description: marksOf(memory).join(", "),
      iconPath: iconOf(memory),
      contextValue: reference.asOf ? "past" : facets.join(" "),
      command: { command: "holdfast.why", title: "Why?", arguments: [reference] },
      accessibilityInformation: { label: [typeName(memory.type), ...marksOf(memory), text, ...reasons].join(", ") },
    },
  };
}
