import { isAbsolute } from "node:path";
import * as vscode from "vscode";
import { placeOfEvidence, type Evidence } from "../../core/features/evidence/evidence";
import { withoutIcons } from "../prompts/escape";
import type { Root } from "../workspace/root";

/** A row for a search. It opens the file with the passage selected, from where Add Memory is one click. */
export function evidenceItem(root: Root, evidence: Evidence) {
  const { path, startLine, endLine, text, reasons } = evidence;
  return {
    label: withoutIcons(text),
    detail: withoutIcons(["supporting material", placeOfEvidence(evidence), ...reasons].join(" · ")),
    iconPath: new vscode.ThemeIcon("quote"),
    open: () =>
      vscode.window.showTextDocument(isAbsolute(path) ? vscode.Uri.file(path) : root.uriOf(path), {
        selection: new vscode.Range(startLine - 1, 0, endLine, 0),
      }),
  };
}
