import * as vscode from "vscode";
import { showUntilAnswered } from "./quick-input";

export interface InputWithButtonsOptions {
  title: string;
  prompt: string;
  value?: string;
  buttons: vscode.QuickInputButton[];
  /** If set, a blank box is not accepted, and shows this. */
  whenBlank?: string;
}

/** An input box that ends with Enter or with one of its buttons. */
export function showInputWithButtons({
  whenBlank,
  ...shown
}: InputWithButtonsOptions): Promise<{ text: string; button?: vscode.QuickInputButton } | undefined> {
  const box = Object.assign(vscode.window.createInputBox(), { ...shown, ignoreFocusOut: true });
  return showUntilAnswered(box, (end) => {
    const finish = (button?: vscode.QuickInputButton) => {
      if (whenBlank && box.value.trim() === "") {
        box.validationMessage = whenBlank;
        return;
      }
      end({ text: box.value, button });
    };
    if (whenBlank) box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidTriggerButton(finish);
    box.onDidAccept(() => finish());
  });
}
