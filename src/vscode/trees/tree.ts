import * as vscode from "vscode";
import { cautionsOf, marksOf, staleAnchors } from "../../core/memories/describe";
import type { Memory } from "../../core/memories/memory";
import { typeName } from "../../core/memories/vocabulary";
import { gistOf } from "../../core/text/heading";
import { oneLine } from "../../core/text/plain";
import { memoryCard } from "../marks/card";
import type { Services } from "../workspace/feature";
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
  children?: () => TreeNode[] | Promise<TreeNode[]>;
}

export interface Tree {
  view: vscode.TreeView<TreeNode>;
  top: () => Promise<TreeNode[]>;
  refresh: () => void;
}

export function createTree(
  { context }: Services,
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
      getChildren: (node) => (node ? (node.children?.() ?? []) : top()),
    },
  });
  context.subscriptions.push(view, changed);
  return { view, top, refresh: () => changed.fire(undefined) };
}

export function groupNode(item: TreeNode["item"], children: TreeNode["children"]): TreeNode {
  return { item: { collapsibleState: vscode.TreeItemCollapsibleState.Expanded, ...item }, children };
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
    staleAnchors(memory).length > 0 ? "stale" : "sound",
  ];
  return {
    ...reference,
    item: {
      id: `${parentId}/${memory.id}`,
      label: isGone ? `(${memory.supersededBy ? "superseded" : (cautionsOf(memory)[0] ?? "")}) ${text}` : text,
      description: marksOf(memory).join(", "),
      iconPath: iconOf(memory),
      tooltip: memoryCard(memory, reasons),
      contextValue: reference.asOf ? "past" : facets.join(" "),
      command: { command: "holdfast.why", title: "Why?", arguments: [reference] },
      accessibilityInformation: { label: [typeName(memory.type), ...marksOf(memory), text, ...reasons].join(", ") },
    },
  };
}
