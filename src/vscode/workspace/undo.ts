import * as vscode from "vscode";
import { reporting, withoutLinks, type Services } from "./feature";
import type { Root } from "./root";

/** Says what was deleted, with a button that brings it back. */
export function offerUndo({ log }: Services, root: Root, id: string, name: string): void {
  void reporting(log, async () => {
    if (await vscode.window.showInformationMessage(`Deleted “${withoutLinks(name, 60)}”`, "Undo"))
      await root.call("restore", { ids: [id] });
  });
}
