import type * as vscode from "vscode";

/** Shows a quick pick or an input box until `listen` ends it with an answer, or the user dismisses it. */
export function showUntilAnswered<Answer>(
  input: vscode.QuickInput,
  listen: (end: (answer: Answer) => void) => void,
): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    listen((answer) => {
      resolve(answer);
      input.hide();
    });
    input.onDidHide(() => {
      resolve(undefined);
      input.dispose();
    });
    input.show();
  });
}
