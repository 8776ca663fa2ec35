import * as vscode from "vscode";
import type { Outcome } from "../../core/write/proposals/propose";
import { withoutLinks } from "../prompts/escape";
import { prompts } from "../prompts/prompts";
import type { Root } from "../workspace/root";

/** After a constraint is added: offers the guard that its text suggests. */
export function offerGuard(root: Root, { memory, suggestedGuard }: Outcome): void {
  if (suggestedGuard === undefined) return;
  // The notification can stay for long, so nothing waits for it.
  void prompts
    .inform(withoutLinks(`Holdfast can check this constraint, by forbidding ${suggestedGuard}.`), "Add a Guard…")
    .then(
      (choice) =>
        choice && vscode.commands.executeCommand("holdfast.addGuard", { root: root.path, memoryId: memory.id }),
    );
}
