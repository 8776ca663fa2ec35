import * as vscode from "vscode";
import { messageOf } from "../../core/errors";
import { withoutIcons } from "./feature";

export interface LivePickOptions {
  title?: string;
  placeholder: string;
}

/** A quick pick whose items are worked out from what is typed. A failure is shown in their place. */
export function livePick<Item extends vscode.QuickPickItem>(
  { title, placeholder }: LivePickOptions,
  itemsFor: (text: string) => Promise<Item[]>,
): Promise<Item | undefined> {
  const pick = Object.assign(vscode.window.createQuickPick(), { title, placeholder, ignoreFocusOut: true });
  let offered: Item[] = [];
  const update = async (text: string) => {
    pick.busy = true;
    const result = await itemsFor(text.trim()).catch((error: unknown) => messageOf(error));
    if (text !== pick.value) return;
    offered = typeof result === "string" ? [] : result.map((item) => ({ ...item, alwaysShow: true }));
    pick.items =
      typeof result === "string" ? [{ label: `$(error) ${withoutIcons(result)}`, alwaysShow: true }] : offered;
    pick.busy = false;
  };

  return new Promise((resolve) => {
    let updating = update("");
    pick.onDidChangeValue((text) => (updating = update(text)));
    pick.onDidAccept(async () => {
      // Enter can come before the items for the last keystroke do.
      const early = pick.busy;
      await updating;
      const item = early ? offered[0] : offered.find((candidate) => candidate === pick.selectedItems[0]);
      if (!item) return;
      resolve(item);
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  });
}
