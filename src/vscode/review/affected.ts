import { basename } from "node:path";
import * as vscode from "vscode";
import { gistOf } from "../../core/base/text/heading";
import { toInlineMarkdown, toMarkdown } from "../../core/base/text/markdown";
import { oneLine } from "../../core/base/text/plain";
import type { Affected } from "../../core/features/check/affected";
import { pathAndLine } from "../../core/read/memories/describe";
import { TYPE_ICONS } from "../trees/icons";
import { groupNode, noteNode, type TreeNode } from "../trees/tree";
import type { Root } from "../workspace/root";

/** The group of Review that lists the memories which the uncommitted changes most likely break or outdate. */
export function affectedGroup(root: Root, affected: Affected[], isOneOfSeveral: boolean): TreeNode[] {
  const id = `${root.path}/affected`;
  const nodeOf = (each: Affected): TreeNode => {
    const reference = { root: root.path, memoryId: each.id };
    const why = oneLine(`${pathAndLine({ path: basename(each.path), line: each.line })}: ${each.reason}`);
    const line = (each.line ?? 1) - 1;
    const place = [root.uriOf(each.path), { selection: new vscode.Range(line, 0, line, 0) }];
    const open = each.line === undefined ? undefined : { command: "vscode.open", title: "Open", arguments: place };
    return {
      ...reference,
      tooltip: () => new vscode.MarkdownString(`${toMarkdown(each.content)}\n\n*${toInlineMarkdown(why)}*`),
      item: {
        id: `${id}/${each.id}`,
        label: oneLine(gistOf(each.content), 200),
        iconPath: new vscode.ThemeIcon(TYPE_ICONS[each.type]),
        collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
        contextValue: "memory current shared sound",
        command: { command: "holdfast.why", title: "Why?", arguments: [reference] },
      },
      text: gistOf(each.content),
      children: () => [noteNode(`${id}/${each.id}/why`, why, open)],
    };
  };
  const description = `${affected.length}${isOneOfSeveral ? ` in ${root.folder.name}` : ""}`;
  return affected.length > 0
    ? [groupNode({ id, label: "Affected by your changes", description }, () => affected.map(nodeOf))]
    : [];
}
