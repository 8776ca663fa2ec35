import { basename, posix } from "node:path";
import * as vscode from "vscode";
import { trailOf } from "../../core/base/text/heading";
import { oneLine, withCommas } from "../../core/base/text/plain";
import type { FileGroup, FileView } from "../../core/features/views/file";
import type { Applicable } from "../../core/read/applicable/applicable";
import { memoriesOnLine } from "../../core/read/applicable/hover";
import { marksOf } from "../../core/read/memories/describe";
import { setContext } from "../workspace/context-keys";
import type { Services } from "../workspace/feature";
import { schedule, track } from "../workspace/pending";
import type { Root } from "../workspace/root";
import { createTree, groupNode, memoryNode, moreNode, noteNode, SEARCH, type Tree, type TreeNode } from "./tree";

const CURSOR_PAUSE_MS = 150;
const MAX_AT_CURSOR = 3;
const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

/** The view that follows the active editor: the few memories that matter there, and then the rest, folded away. */
export function startThisFile(services: Services): Tree {
  const { openFiles, context } = services;
  let shownAtCursor = "";
  let pause: vscode.Disposable | undefined;
  const atCursor = (document: vscode.TextDocument, { memories }: FileView) => {
    const line = Math.min(openFiles.selectionIn(document)?.active.line ?? 0, document.lineCount - 1);
    return memoriesOnLine(memories, line + 1, document.lineAt(line).text).slice(0, MAX_AT_CURSOR);
  };
  const idsOf = (memories: Applicable[]) => memories.map(({ id }) => id).join();

  const tree = createTree(services, "thisFile", async () => {
    const document = openFiles.active;
    const root = document && openFiles.rootOf(document);
    if (!root) return [];
    const view = await openFiles.viewOf(document);
    const here = atCursor(document, view);
    shownAtCursor = idsOf(here);
    const file = openFiles.fileOf(document);
    const isOnlyGroup = view.leading.ids.length === 0 && view.groups.length === 1;
    return [
      ...leadingNode(root, view, here),
      ...view.groups.map((group) => sourceNode(root, file, group, isOnlyGroup)),
    ];
  });

  const refresh = () => {
    const document = openFiles.active;
    tree.view.description = document && basename(document.fileName);
    setContext(
      "file",
      !document ? "none" : document.isUntitled ? "untitled" : openFiles.rootOf(document) ? "inside" : "outside",
    );
    tree.refresh();
  };
  const followCursor = async (document: vscode.TextDocument) => {
    if (idsOf(atCursor(document, await openFiles.viewOf(document))) !== shownAtCursor) tree.refresh();
  };
  context.subscriptions.push(
    openFiles.onDidChange(refresh),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document } }) => {
      if (document !== openFiles.active || !tree.view.visible) return;
      pause?.dispose();
      pause = schedule(() => void track(followCursor(document)), CURSOR_PAUSE_MS);
    }),
    tree.view.onDidChangeVisibility(({ visible }) => visible && tree.refresh()),
  );
  refresh();
  return tree;
}

function leadingNode(root: Root, { memories, leading: { ids } }: FileView, atCursor: Applicable[]): TreeNode[] {
  const members = [...new Set([...atCursor, ...memories.filter(({ id }) => ids.includes(id))])];
  const extra = members.length - ids.length;
  const description = `${ids.length}${extra > 0 ? `, and ${extra} at the cursor` : ""}`;
  const rows = () =>
    members.map((memory) => {
      const reasons = [...(atCursor.includes(memory) ? ["at the cursor"] : []), ...memory.reasons];
      return withReasons("leading", root, { ...memory, reasons }, Expanded);
    });
  return members.length > 0 ? [groupNode({ id: "leading", label: "Matters here", description }, rows)] : [];
}

/** A group's memories are fetched when it is opened. */
function sourceNode(root: Root, file: string | undefined, source: FileGroup, isOpen: boolean): TreeNode {
  const nodeOf = (group: FileGroup, heading?: string): TreeNode => {
    const { title, total, stale, headings, isRuleFile } = group;
    const id = `group/${source.title}/${heading ?? ""}`;
    const facts = [withCommas(total), stale > 0 && `${stale} may be stale`];
    const folder = isRuleFile && title.includes("/") && posix.dirname(title);
    const item = {
      id,
      label: oneLine(isRuleFile ? posix.basename(title) : title),
      description: oneLine([...facts, folder].filter(Boolean).join(" · ")),
      tooltip: oneLine(title),
      collapsibleState: isOpen && group === source ? Expanded : Collapsed,
    };
    return groupNode(item, async () => {
      if (headings.length > 0) return headings.map((each) => nodeOf(each, each.title));
      const { memories } = await root.call("viewFileGroup", { file, source: source.title, heading });
      const rows = memories.map((memory) => withReasons(id, root, memory, Collapsed, heading));
      return [...rows, ...moreNode(id, total - rows.length, SEARCH)];
    });
  };
  return nodeOf(source);
}

/** Why it is shown has a row of its own, because after the text it would be cut off. */
function withReasons(
  parentId: string,
  root: Root,
  memory: Applicable,
  collapsibleState: vscode.TreeItemCollapsibleState,
  shownHeading?: string,
): TreeNode {
  const node = memoryNode(parentId, { root: root.path, memoryId: memory.id }, memory, memory.reasons, shownHeading);
  const why = [...marksOf(memory), ...memory.reasons, trailOf(memory.content).topic].filter(Boolean).join(" · ");
  return {
    ...node,
    item: { ...node.item, description: undefined, collapsibleState },
    children: () => [noteNode(`${node.item.id}/why`, why, node.item.command)],
  };
}
