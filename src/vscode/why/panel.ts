import * as vscode from "vscode";
import { messageOf } from "../../core/errors";
import { html } from "../../core/text/html";
import { oneLine } from "../../core/text/plain";
import { command, type Services } from "../workspace/feature";
import { fieldOf, targetFor, type MemoryReference } from "../workspace/targets";
import { PAGE_COMMANDS, whyPage } from "./page";

/** One page, beside the code, that shows the last memory asked about and keeps up with it. It runs no script. */
export function startWhy(services: Services): void {
  const { context, roots } = services;
  const media = vscode.Uri.joinPath(context.extensionUri, "media");
  let panel: vscode.WebviewPanel | undefined;
  let shown: MemoryReference | undefined;

  const render = async (repaint: boolean) => {
    const reference = shown;
    if (!panel || !reference) return;
    const explaining = roots
      .find(reference.root)
      ?.call("explainMemory", { id: reference.memoryId, repaint }, reference.asOf);
    const explanation = await explaining?.catch((error: unknown) => messageOf(error));
    if (reference !== shown) return;
    const isFound = typeof explanation === "object";
    const body = isFound
      ? whyPage(reference, explanation)
      : html`<p class="caution">${explanation ?? "That folder is no longer open."}</p>`;
    panel.title = isFound ? `Why: ${oneLine(explanation.memory.title ?? explanation.memory.content, 30)}` : "Why";
    const { webview } = panel;
    webview.html = html`<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}" />
          <link rel="stylesheet" href="${webview.asWebviewUri(vscode.Uri.joinPath(media, "why.css")).toString()}" />
        </head>
        <body>
          <main>${body}</main>
        </body>
      </html>`.markup;
  };

  command(services, "why", async (argument) => {
    const target = await targetFor(services, argument, "Which memory do you want explained?", {
      includeSuperseded: true,
    });
    if (!target) return;
    shown = { root: target.root.path, memoryId: target.memory.id, asOf: fieldOf(argument, "asOf") };
    if (!panel) {
      const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      panel = vscode.window.createWebviewPanel("holdfast.why", "Why", place, {
        enableCommandUris: PAGE_COMMANDS,
        localResourceRoots: [media],
        enableFindWidget: true,
      });
      panel.iconPath = vscode.Uri.joinPath(media, "gutter.svg");
      panel.onDidDispose(() => (panel = shown = undefined));
    }
    panel.reveal(undefined, true);
    await render(false);
  });
  command(services, "openAnchor", (argument) => openAnchor(services, argument));
  context.subscriptions.push(
    services.openFiles.onDidChange(() => render(true)),
    { dispose: () => void panel?.dispose() },
  );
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
