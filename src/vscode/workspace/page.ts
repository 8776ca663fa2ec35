import * as vscode from "vscode";
import { messageOf } from "../../core/errors";
import { html, type Html } from "../../core/text/html";
import { age, localTime } from "../../core/text/plain";
import type { Services } from "./feature";
import type { Root } from "./root";
import { commandLink } from "./targets";

interface PageKind<Reference> {
  name: string;
  /** The commands that its links may run. */
  commands: string[];
  /** `repaint` says that nobody has asked for the page just now. */
  draw: (root: Root, reference: Reference, repaint: boolean) => Promise<{ title: string; body: Html }>;
}

/** One page, beside the code, that shows the last thing asked about and keeps up with it. It runs no script. */
export function createPage<Reference extends { root: string }>(
  { context, roots, openFiles }: Services,
  { name, commands, draw }: PageKind<Reference>,
): (reference: Reference) => Promise<void> {
  const media = vscode.Uri.joinPath(context.extensionUri, "media");
  let panel: vscode.WebviewPanel | undefined;
  let shown: Reference | undefined;
  const caution = (text: string) => ({ title: name, body: html`<p class="caution">${text}</p>` });

  const render = async (repaint: boolean) => {
    const reference = shown;
    if (!panel || !reference) return;
    const root = roots.find(reference.root);
    const { title, body } = root
      ? await draw(root, reference, repaint).catch((error: unknown) => caution(messageOf(error)))
      : caution("That folder is no longer open.");
    if (reference !== shown) return;
    panel.title = title;
    const { webview } = panel;
    webview.html = html`<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}" />
          <link rel="stylesheet" href="${webview.asWebviewUri(vscode.Uri.joinPath(media, "page.css")).toString()}" />
        </head>
        <body>
          <main>${body}</main>
        </body>
      </html>`.markup;
  };

  context.subscriptions.push(
    openFiles.onDidChange(() => render(true)),
    { dispose: () => void panel?.dispose() },
  );
  return async (reference) => {
    shown = reference;
    if (!panel) {
      const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      panel = vscode.window.createWebviewPanel(`holdfast.${name.toLowerCase()}`, name, place, {
        enableCommandUris: commands.map((command) => `holdfast.${command}`),
        localResourceRoots: [media],
        enableFindWidget: true,
      });
      panel.iconPath = vscode.Uri.joinPath(media, "gutter.svg");
      panel.onDidDispose(() => (panel = shown = undefined));
    }
    panel.reveal(undefined, true);
    await render(false);
  };
}

export function buttons(actions: [label: string, command: string][], reference: object): Html {
  return html`<nav>
    ${actions.map(([label, name]) => html`<a class="button" title="${label}" href="${commandLink(name, reference)}">${label}</a>`)}
  </nav>`;
}

export function when(time: string): Html {
  return html`<time title="${localTime(time)}">${age(time)}</time>`;
}
