import * as vscode from "vscode";
import { installModel, removeModel } from "../../host/model/install";
import { readConfig } from "../../host/user-config";
import { command, confirm, type Services } from "../workspace/feature";

const HINTED = "hintedAtMeaning";

/** The choice is the user's, for every workspace and the CLI too. The store thread notices it by itself. */
export function startModel(services: Services): void {
  command(services, "turnOnMeaning", async () => {
    const ways = [
      { label: "$(cloud-download) Download the model", description: "once, from Hugging Face", isLocal: false },
      { label: "$(folder) Use a model in a folder…", description: "an ONNX sentence-embedding model", isLocal: true },
    ];
    const way = await vscode.window.showQuickPick(ways, {
      title: "Turn On Search by Meaning",
      placeHolder: "It runs on this machine. No memory leaves it.",
    });
    const [folder] = way?.isLocal
      ? ((await vscode.window.showOpenDialog({ canSelectFolders: true, canSelectFiles: false })) ?? [])
      : [];
    if (way && (folder ?? !way.isLocal) && (await install(services, folder?.fsPath)))
      void vscode.window.showInformationMessage("Search by meaning is on.");
  });
  command(services, "turnOffMeaning", () => {
    removeModel();
    confirm("Search by meaning is off, and its download is deleted");
  });
}

/** Says once that a search went by words alone. */
export async function hintAtMeaning({ context: { globalState } }: Services): Promise<void> {
  if (globalState.get(HINTED) || readConfig().model) return;
  await globalState.update(HINTED, true);
  const message = "Holdfast searches by words. With a small local model, it also finds what is worded differently.";
  if (await vscode.window.showInformationMessage(message, "Turn On…"))
    await vscode.commands.executeCommand("holdfast.turnOnMeaning");
}

/** False if it was cancelled. */
function install({ context }: Services, folder?: string): Thenable<boolean> {
  const place = { location: vscode.ProgressLocation.Notification, title: "Installing the model", cancellable: true };
  return vscode.window.withProgress(place, async (bar, token) => {
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    let shown = 0;
    const progress = (bytes: number, total: number) => {
      const percent = Math.floor((100 * bytes) / total);
      if (percent <= shown) return;
      bar.report({ increment: percent - shown, message: `${percent}% of ${Math.round(total / 1e6)} MB` });
      shown = percent;
    };
    try {
      await installModel(context.asAbsolutePath("dist/model.js"), { folder, signal: cancel.signal, progress });
      return true;
    } catch (error) {
      if (cancel.signal.aborted) return false;
      throw error;
    }
  });
}
