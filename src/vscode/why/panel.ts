import * as vscode from "vscode";
import { oneLine } from "../../core/base/text/plain";
import { command, type Services } from "../workspace/feature";
import { createPage, type Page } from "../workspace/page";
import { fieldOf, targetFor, type MemoryReference } from "../workspace/targets";

const PAGE_COMMANDS = [
  "why",
  "edit",
  "supersede",
  "deprecate",
  "verify",
  "promote",
  "openAnchor",
  "approve",
  "editAndApprove",
  "reject",
];

export function startWhy(services: Services): Page<MemoryReference> {
  const page = createPage<MemoryReference>(services, {
    name: "Why",
    commands: PAGE_COMMANDS,
    repaintOn: [services.openFiles.onDidChange],
    async draw(root, reference, repaint) {
      const explanation = await root.call("explainMemory", { id: reference.memoryId, repaint }, reference.asOf);
      const { whyPage } = await import("./page");
      const { title, content } = explanation.memory;
      return { title: `Why: ${oneLine(title ?? content, 30)}`, body: whyPage(reference, explanation) };
    },
  });
  command(services, "why", async (argument) => {
    const target = await targetFor(services, argument, "Which memory do you want explained?", {
      includeSuperseded: true,
    });
    if (!target) return;
    // The page takes the focus only from the palette, so that the user can go on through rows or links.
    await page.show({ root: target.root.path, memoryId: target.memory.id, asOf: fieldOf(argument, "asOf") }, !argument);
  });
  command(services, "openAnchor", (argument) => openAnchor(services, argument));
  return page;
}

async function openAnchor(services: Services, argument: unknown): Promise<void> {
  const target = await targetFor(services, argument, "Which memory?");
  const anchor = target?.memory.anchors[Number(fieldOf(argument, "anchor") ?? 0)];
  if (!target || !anchor) return;
  const uri = target.root.uriOf(anchor.path);
  if (anchor.kind === "folder") return vscode.commands.executeCommand("revealInExplorer", uri);
  const line = (anchor.startLine ?? 1) - 1;
  await vscode.window.showTextDocument(uri, {
    viewColumn: vscode.ViewColumn.One,
    selection: new vscode.Range(line, 0, line, 0),
  });
}
