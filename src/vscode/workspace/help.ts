import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { command, type Services } from "./feature";

const READ_WALKTHROUGHS_MS = 700;

export function startHelp(services: Services): void {
  const openWalkthrough = () =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${services.context.extension.id}#start`);
  let wasOpened = false;
  command(services, "getStarted", async () => {
    await openWalkthrough();
    if (wasOpened) return;
    wasOpened = true;
    // The editor starts to read extensions' walkthroughs when its first one is opened, and shows its own meanwhile.
    await delay(READ_WALKTHROUGHS_MS);
    // A reused tab keeps the first walkthrough's title, so it is closed. In the API it is the tab with no input.
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    if (tab && tab.input === undefined && !tab.isDirty) await vscode.window.tabGroups.close(tab);
    await openWalkthrough();
  });
  command(services, "showLog", () => services.log.show());
}
