import * as vscode from "vscode";
import { commentSignsOf } from "../../core/analysis/extraction/comment-syntax";
import { waiverLine } from "../../core/analysis/guards/waivers";
import { HoldfastError } from "../../core/base/errors";
import { distinct } from "../../core/base/lists";
import { shortId } from "../../core/model/memories/vocabulary";
import type { Violation } from "../../core/read/guards/scan";
import { prompts } from "../prompts/prompts";
import { command, type Services } from "../workspace/feature";
import { fieldOf } from "../workspace/targets";

/** The violations that are shown in each open document. */
export type ShownViolations = WeakMap<vscode.TextDocument, { violation: Violation; diagnostic: vscode.Diagnostic }[]>;

export function startQuickFixes(services: Services, shown: ShownViolations): void {
  const provideCodeActions = (document: vscode.TextDocument, range: vscode.Range) => {
    const root = services.roots.locate(document.uri)?.root.path;
    const here = (shown.get(document) ?? []).filter(
      ({ diagnostic }) => diagnostic.range.start.line === range.start.line,
    );
    return distinct(here, ({ violation }) => violation.memoryId).flatMap(
      ({ violation: { memoryId, line, path }, diagnostic }) => {
        const action = (title: string, name: string, argument: object) =>
          Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), {
            diagnostics: [diagnostic],
            command: { title, command: `holdfast.${name}`, arguments: [argument] },
          });
        const place = { memoryId, uri: document.uri.toString(), line: String(line) };
        return [
          action(`Why? Explain memory ${shortId(memoryId)}`, "why", { root, memoryId }),
          ...(commentSignsOf(path) ? [action(`Waive ${shortId(memoryId)} here, with a reason…`, "waive", place)] : []),
        ];
      },
    );
  };
  services.context.subscriptions.push(
    vscode.languages.registerCodeActionsProvider(
      { scheme: "file" },
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
  command(services, "waive", waive);
}

async function waive(argument: unknown): Promise<void> {
  const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === fieldOf(argument, "uri"));
  const [id, place] = [fieldOf(argument, "memoryId"), Number(fieldOf(argument, "line")) - 1];
  if (!document || id === undefined || !(place >= 0)) return;
  const reason = await prompts.input({
    title: "Waive the Guard",
    prompt: "Why is this code an exception? The reason goes in a comment, and on the memory's Why page.",
    ignoreFocusOut: true,
    validateInput: (text) => (/[\p{L}\p{N}]/u.test(text) ? undefined : "A waiver needs a reason."),
  });
  const line = reason && waiverLine(document.uri.path, document.getText().split(/\r?\n/), place, id, reason);
  if (!line) return;
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, new vscode.Position(place, 0), `${line}\n`);
  if (!(await vscode.workspace.applyEdit(edit)))
    throw new HoldfastError("storage", `The file could not be edited. The waiver is: ${line.trim()}`);
}
