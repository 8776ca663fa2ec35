import * as vscode from "vscode";
import { Cancelled, HoldfastError, messageOf } from "../../core/base/errors";
import { oneLine } from "../../core/base/text/plain";
import type { OpenFiles } from "./open-files";
import type { Roots } from "./roots";
import type { Staleness } from "./staleness";

/** What each editor feature is started with. */
export interface Services {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  roots: Roots;
  openFiles: OpenFiles;
  staleness: Staleness;
}

/** A command that is a palette entry, a menu item and a link all at once, so its argument may be anything. */
export function command({ context, log }: Services, name: string, run: (...given: unknown[]) => unknown): void {
  context.subscriptions.push(
    vscode.commands.registerCommand(`holdfast.${name}`, (...given: unknown[]) => reporting(log, () => run(...given))),
  );
}

/** Runs work, and tells the user if it fails. */
export async function reporting<T>(log: vscode.LogOutputChannel, work: () => T | Thenable<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    const message = withoutLinks(logged(log, error));
    if (error instanceof Cancelled) void vscode.window.showInformationMessage(message);
    else if (error instanceof HoldfastError) void vscode.window.showErrorMessage(message);
    else void vscode.window.showErrorMessage(message, "Show Log").then((choice) => choice && log.show());
    return undefined;
  }
}

/** Puts a failure in the log, with its stack if it was not foreseen, and returns its message. */
export function logged(log: vscode.LogOutputChannel, error: unknown): string {
  if (error instanceof Cancelled) log.info(error.message);
  else if (error instanceof HoldfastError) log.warn(oneLine(error.message));
  else log.error(error instanceof Error ? error : String(error));
  return messageOf(error);
}

/** Notifications, input prompts and validation messages turn `[text](command:…)` into a link. */
export function withoutLinks(text: string, maxLength = 400): string {
  return oneLine(text, maxLength).replaceAll("](", "]\u200b(");
}

/** Quick picks turn `$(name)` into an icon. */
export function withoutIcons(text: string, maxLength = 200): string {
  return oneLine(text, maxLength).replaceAll("$(", "$\u200b(");
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new HoldfastError(
      "restricted",
      "Memories are read-only in Restricted Mode. Trust this workspace to change them.",
    );
  }
}

export function confirm(message: string): void {
  vscode.window.setStatusBarMessage(`$(check) ${message}`, 4000);
}

export function setContext(key: string, value: unknown): void {
  void vscode.commands.executeCommand("setContext", `holdfast.${key}`, value);
}
