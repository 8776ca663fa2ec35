import * as vscode from "vscode";
import { countMemories } from "../../core/base/text/plain";
import type { Memory } from "../../core/model/memories/memory";
import { type HoverMode, memoriesAt } from "../../core/read/applicable/hover";
import type { Services } from "../workspace/feature";
import { actionLinks, actionsFor, memoryCard } from "./card";

const MAX_CARDS = 5;

export function startHovers({ context, openFiles }: Services): void {
  const provideHover = async (document: vscode.TextDocument, position: vscode.Position) => {
    const root = openFiles.rootOf(document);
    const mode = vscode.workspace.getConfiguration("holdfast", document).get<HoverMode>("hovers", "focused");
    const point = { line: position.line + 1, column: position.character, lineText: document.lineAt(position).text };
    const memories = memoriesAt(await openFiles.memoriesOf(document), point, mode);
    if (!root || memories.length === 0) return undefined;

    const shown = memories.slice(0, MAX_CARDS);
    root.call("markSeen", { ids: shown.map(({ id }) => id) }).catch(() => undefined);
    const contents = shown.flatMap((memory) => [
      memoryCard(memory),
      actionLinks({ root: root.path, memoryId: memory.id }, [
        ...actionsFor(memory),
        ...sourceLink(memory),
        ["Why", "why"],
      ]),
    ]);
    if (memories.length > shown.length) contents.push(moreLink(memories.length - shown.length));
    return new vscode.Hover(contents);
  };
  context.subscriptions.push(vscode.languages.registerHoverProvider({ scheme: "file" }, { provideHover }));
}

function sourceLink({ ruleFile }: Memory): [label: string, command: string][] {
  return ruleFile ? [["Source", "openSource"]] : [];
}

function moreLink(amount: number): vscode.MarkdownString {
  const link = new vscode.MarkdownString(`[${countMemories(amount)} more](command:holdfast.thisFile.focus)`);
  link.isTrusted = { enabledCommands: ["holdfast.thisFile.focus"] };
  return link;
}
