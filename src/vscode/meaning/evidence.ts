import { isAbsolute } from "node:path";
import * as vscode from "vscode";
import { placeOfEvidence, type Evidence } from "../../core/evidence/evidence";
import { count } from "../../core/text/plain";
import { command, confirm, requireTrust, withoutIcons, withoutLinks, type Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { rootFor } from "../workspace/targets";

export function startEvidence(services: Services): void {
  command(services, "addEvidence", async (clicked) => {
    requireTrust();
    const given = clicked instanceof vscode.Uri ? clicked : undefined;
    const root = (given && services.roots.locate(given)?.root) ?? (await rootFor(services));
    const uris = given
      ? [given]
      : root && (await vscode.window.showOpenDialog({ canSelectMany: true, openLabel: "Add as Evidence" }));
    if (!root || !uris) return;
    const { sources } = await root.call("addEvidence", { paths: uris.map(({ fsPath }) => fsPath) });
    const skipped = sources.flatMap((source) => source.skipped.map(({ path, reason }) => `${path}: ${reason}`));
    if (skipped.length > 0) void vscode.window.showWarningMessage(withoutLinks(`Not searched: ${skipped.join(" ")}`));
    confirm("Added. Search Memories finds it, as supporting material.");
  });
  command(services, "removeEvidence", async () => {
    requireTrust();
    const root = await rootFor(services);
    const { sources = [] } = (await root?.call("listEvidence", {})) ?? {};
    const items = sources.map(({ path, files }) => ({
      label: withoutIcons(path),
      description: count(files, "file"),
      path,
    }));
    const placeHolder = items.length > 0 ? "Stop searching what? The files stay." : "There is no evidence.";
    const picked = root && (await vscode.window.showQuickPick(items, { placeHolder }));
    if (!picked) return;
    await root.call("removeEvidence", { paths: [picked.path] });
    confirm("Evidence removed");
  });
}

/** A row for a search. It opens the file with the passage selected, from where Add Memory is one click. */
export function evidenceItem(root: Root, evidence: Evidence) {
  const { path, startLine, endLine, text, reasons } = evidence;
  return {
    label: withoutIcons(text),
    detail: withoutIcons(["supporting material", placeOfEvidence(evidence), ...reasons].join(" · ")),
    iconPath: new vscode.ThemeIcon("quote"),
    open: () =>
      vscode.window.showTextDocument(isAbsolute(path) ? vscode.Uri.file(path) : root.uriOf(path), {
        selection: new vscode.Range(startLine - 1, 0, endLine, 0),
      }),
  };
}
