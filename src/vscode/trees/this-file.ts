import { basename } from "node:path";
import * as vscode from "vscode";
import type { Applicable } from "../../core/read/applicable/applicable";
import { marksOf } from "../../core/read/memories/describe";
import { oneLine } from "../../core/base/text/plain";
import { setContext } from "../workspace/context-keys";
import type { Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { createTree, groupNode, memoryNode, moreNode, SEARCH, type Tree, type TreeNode } from "./tree";

/** The view that follows the active editor. */
export function startThisFile(services: Services): Tree {
  const { openFiles, context } = services;
  const tree = createTree(services, "thisFile", async () => {
    const document = openFiles.active;
    const root = document && openFiles.rootOf(document);
    if (!root) return [];
    const { memories, sections } = await openFiles.viewOf(document);
    return sections.map(({ title, ids, total }) =>
      groupNode({ id: title, label: oneLine(title), description: total.toLocaleString("en-US") }, () => [
        ...memories.filter(({ id }) => ids.includes(id)).map((memory) => withReason(title, root, memory)),
        ...moreNode(title, total - ids.length, SEARCH),
      ]),
    );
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
  context.subscriptions.push(openFiles.onDidChange(refresh));
  refresh();
  return tree;
}

/** The reason has a row of its own, because after a sentence of text it would be cut off. */
function withReason(section: string, root: Root, memory: Applicable): TreeNode {
  const node = memoryNode(section, { root: root.path, memoryId: memory.id }, memory, memory.reasons);
  const why = oneLine([...marksOf(memory), ...memory.reasons].join(" · "));
  const reason = {
    id: `${node.item.id}/why`,
    label: "",
    description: why,
    tooltip: why,
    accessibilityInformation: { label: why },
  };
  return {
    ...node,
    item: { ...node.item, description: undefined, collapsibleState: vscode.TreeItemCollapsibleState.Expanded },
    children: () => [{ item: { ...reason, command: node.item.command } }],
  };
}
