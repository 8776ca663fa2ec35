import * as vscode from "vscode";
import { gistOf } from "../../core/base/text/heading";
import { oneLine } from "../../core/base/text/plain";
import { describeViolation } from "../../core/read/guards/describe";
import type { Unchecked, Violation } from "../../core/read/guards/scan";
import type { Services } from "../workspace/feature";
import { oneAtATime } from "../workspace/one-at-a-time";
import { schedule } from "../workspace/pending";
import type { Root } from "../workspace/root";
import { commandLink } from "../workspace/targets";
import { type ShownViolations, startQuickFixes } from "./quick-fixes";

const TYPING_PAUSE_MS = 40;
const MAX_DIAGNOSTICS = 500;
const TEXT_LENGTH = 600;

/** Shows the violations in the open documents, and follows the typing. The matching runs on another thread. */
export function startDiagnostics(services: Services): void {
  const { context, roots, log } = services;
  const collection = vscode.languages.createDiagnosticCollection("holdfast");
  const shown: ShownViolations = new WeakMap();
  const due = new Set<vscode.TextDocument>();
  /** Typing asks nothing of a store that has no guards. */
  const unguarded = new Set<Root>();
  let pause: vscode.Disposable | undefined;

  const check = async (document: vscode.TextDocument) => {
    const { root, path } = (document.uri.scheme === "file" && roots.locate(document.uri)) || {};
    if (!root?.hasStore || unguarded.has(root)) return collection.delete(document.uri);
    const { version } = document;
    const { violations, unchecked, hasGuards } = await root.call("violationsInFile", { file: `./${path ?? ""}` });
    if (!hasGuards && !due.has(document)) unguarded.add(root);
    if (document.isClosed || document.version !== version) return;
    const entries = violations
      .slice(0, MAX_DIAGNOSTICS)
      .map((violation) => ({ violation, diagnostic: diagnosticOf(root, violation) }));
    shown.set(document, entries);
    collection.set(document.uri, [...entries.map(({ diagnostic }) => diagnostic), ...unchecked.map(noticeOf)]);
  };
  const checkDue = oneAtATime(log, async () => {
    for (const document of due) {
      due.delete(document);
      await check(document);
    }
  });
  const checkAll = () => {
    unguarded.clear();
    for (const document of vscode.workspace.textDocuments) due.add(document);
    checkDue();
  };
  context.subscriptions.push(
    collection,
    roots.onDidChange(checkAll),
    vscode.workspace.onDidOpenTextDocument((document) => (due.add(document), checkDue())),
    vscode.workspace.onDidCloseTextDocument((document) => (due.delete(document), collection.delete(document.uri))),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme !== "file") return;
      due.add(document);
      pause?.dispose();
      pause = schedule(checkDue, TYPING_PAUSE_MS);
    }),
  );
  startQuickFixes(services, shown);
  checkAll();
}

function diagnosticOf(root: Root, violation: Violation): vscode.Diagnostic {
  const { line, column, endLine, endColumn, content, memoryId } = violation;
  // Underlining all of a long match would hide the code.
  const range = new vscode.Range(
    line - 1,
    column - 1,
    line - 1,
    endLine === line ? endColumn - 1 : Number.MAX_SAFE_INTEGER,
  );
  const message = `${oneLine(gistOf(content), TEXT_LENGTH)}\n${describeViolation(violation)}`;
  return Object.assign(new vscode.Diagnostic(range, message, vscode.DiagnosticSeverity.Error), {
    source: "Holdfast",
    code: { value: "Why?", target: vscode.Uri.parse(commandLink("why", { root: root.path, memoryId })) },
  });
}

function noticeOf({ reason }: Unchecked): vscode.Diagnostic {
  const message = `Guards could not be checked in this file. ${reason}`;
  const notice = new vscode.Diagnostic(new vscode.Range(0, 0, 0, 0), message, vscode.DiagnosticSeverity.Information);
  return Object.assign(notice, { source: "Holdfast" });
}
