import * as vscode from "vscode";
import { gistOf } from "../../core/base/text/heading";
import { oneLine, withCommas } from "../../core/base/text/plain";
import type { Memory } from "../../core/model/memories/memory";
import { typeName } from "../../core/model/memories/vocabulary";
import { cautionsOf, marksOf, mayBeStale } from "../../core/read/memories/describe";
import { memoryCard } from "../marks/card";
import type { Services } from "../workspace/feature";
import { logError } from "../workspace/log";
import type { MemoryReference } from "../workspace/targets";
import { iconOf } from "./icons";
import { wrap } from "../../core/base/text/wrap";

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
  /** Its whole text. While the row is open, that is wrapped over the row and its first children. */
  text?: string;
  children?: () => TreeNode[] | Promise<TreeNode[]>;
}

export interface Tree {
  view: vscode.TreeView<TreeNode>;
  top: () => Promise<TreeNode[]>;
  refresh: () => void;
}

/** In average letters: what a side bar of the default width has room for. */
const LINE_WIDTH = 32;
/** The rest of a longer text is one click further in, so that it leaves room for other memories. */
const LINES_IN_SIGHT = 5;
const MAX_LINES = 60;
const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

export function createTree(
  { context, log }: Services,
  name: string,
  top: () => Promise<TreeNode[]>,
  canSelectMany = false,
): Tree {
  const changed = new vscode.EventEmitter<TreeNode | undefined>();
  const toggled = new Map<string, boolean>();
  const isOpen = ({ item }: TreeNode) => toggled.get(item.id) ?? item.collapsibleState === Expanded;
  const view = vscode.window.createTreeView<TreeNode>(`holdfast.${name}`, {
    canSelectMany,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem(node) {
        const item = Object.assign(new vscode.TreeItem(""), node.item);
        const lines = linesOf(node);
        if (lines.length < 2) return item;
        item.collapsibleState ||= Collapsed;
        return isOpen(node) ? Object.assign(item, { label: lines[0], description: undefined }) : item;
      },
      resolveTreeItem: (item, node) => Object.assign(item, node.tooltip && { tooltip: node.tooltip() }),
      async getChildren(node) {
        try {
          return node ? [...laterLinesOf(node), ...((await node.children?.()) ?? [])] : await top();
        } catch (error) {
          return [failureNode(node?.item.id ?? name, logError(log, error))];
        }
      },
    },
  });
  const onToggle =
    (open: boolean) =>
    ({ element }: vscode.TreeViewExpansionEvent<TreeNode>) => {
      if (element.text === undefined || isOpen(element) === open) return;
      toggled.set(element.item.id, open);
      changed.fire(element);
    };
  context.subscriptions.push(
    view,
    changed,
    view.onDidExpandElement(onToggle(true)),
    view.onDidCollapseElement(onToggle(false)),
  );
  return { view, top, refresh: () => changed.fire(undefined) };
}

function linesOf({ text }: TreeNode): string[] {
  return text === undefined ? [] : wrap(text.slice(0, 2 * MAX_LINES * LINE_WIDTH), LINE_WIDTH);
}

/** They act as their row does. */
function laterLinesOf(node: TreeNode): TreeNode[] {
  const { id, command } = node.item;
  const lines = linesOf(node);
  const rows = lines.slice(1, MAX_LINES).map((label, place): TreeNode => ({
    item: { id: `${id}/line ${place}`, label, command },
    tooltip: node.tooltip,
  }));
  if (lines.length > MAX_LINES) rows.push(noteNode(`${id}/cut`, "… click to read the rest", command));
  if (rows.length <= LINES_IN_SIGHT) return rows;
  const later = rows.splice(LINES_IN_SIGHT - 1);
  const { item } = noteNode(`${id}/rest`, `… ${later.length} more lines`);
  return [...rows, { item: { ...item, collapsibleState: Collapsed }, children: () => later }];
}

/** A row of quiet text under another. */
export function noteNode(id: string, note: string, command?: vscode.Command): TreeNode {
  const text = oneLine(note);
  return {
    item: { id, label: "", description: text, tooltip: text, accessibilityInformation: { label: text }, command },
  };
}

export function groupNode(item: TreeNode["item"], children: TreeNode["children"]): TreeNode {
  return { item: { collapsibleState: Expanded, ...item }, children };
}

export const SEARCH = { command: "holdfast.search", title: "Search" };

/** The last row of a group that shows only its first members, if it does. */
export function moreNode(parentId: string, amount: number, command?: vscode.Command): TreeNode[] {
  const item = {
    id: `${parentId}/more`,
    label: command?.title ?? "More follow as these are settled",
    description: `${withCommas(amount)} more`,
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
  shownHeading?: string,
): TreeNode {
  const isGone = memory.status === "deprecated" || memory.expired;
  const state = isGone ? `(${memory.supersededBy ? "superseded" : (cautionsOf(memory)[0] ?? "")}) ` : "";
  const gist = gistOf(memory.content, shownHeading);
  const text = oneLine(memory.title ?? gist, 200);
  const facets = [
    "memory",
    memory.status === "deprecated" ? "retired" : "current",
    memory.private ? "private" : "shared",
    mayBeStale(memory) ? "stale" : "sound",
  ];
  return {
    ...reference,
    tooltip: () => memoryCard(memory, reasons),
    text: state + (memory.title && !gist.includes(memory.title) ? `${memory.title}: ${gist}` : gist),
    item: {
      id: `${parentId}/${memory.id}`,
      label: state + text,
      description: marksOf(memory).join(", "),
      iconPath: iconOf(memory),
      contextValue: reference.asOf ? "past" : facets.join(" "),
      command: { command: "holdfast.why", title: "Why?", arguments: [reference] },
      accessibilityInformation: { label: [typeName(memory.type), ...marksOf(memory), text, ...reasons].join(", ") },
    },
  };
}
