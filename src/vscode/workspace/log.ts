import type * as vscode from "vscode";
import { Cancelled, HoldfastError, messageOf } from "../../core/base/errors";
import { oneLine } from "../../core/base/text/plain";

/** Puts a failure in the log, with its stack if it is unexpected, and returns its message. */
export function logError(log: vscode.LogOutputChannel, error: unknown): string {
  if (error instanceof Cancelled) log.info(error.message);
  else if (error instanceof HoldfastError) log.warn(oneLine(error.message));
  else log.error(error instanceof Error ? error : String(error));
  return messageOf(error);
}
