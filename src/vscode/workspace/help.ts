import * as vscode from "vscode";
import { command, type Services } from "./feature";

export function startHelp(services: Services): void {
  command(services, "showLog", () => services.log.show());
  command(services, "getStarted", () =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${services.context.extension.id}#start`),
  );
}
