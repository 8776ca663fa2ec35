import { basename } from "node:path";
import * as vscode from "vscode";
import { HoldfastError } from "../../core/base/errors";
import { count } from "../../core/base/text/plain";
import { describeGuard } from "../../core/read/guards/describe";
import { askGuardsToDrop } from "../guards/keep";
import { withoutIcons, withoutLinks } from "../prompts/escape";
import { prompts, showSuccess } from "../prompts/prompts";
import { proposedDiffs, type ShowingDiff } from "../prompts/proposed-diff";
import { offerToUndo } from "../prompts/undo";
import { showLine } from "../workspace/documents";
import type { Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { isDraft, type Recorded } from "./drafts";

const SCHEME = "holdfast-rule";

interface TextChange {
  before: string;
  after: string;
}

/** Offers to make a change to a followed rule in its file, so that the agents which read that file learn it too. */
export class SourceEdits {
  private readonly showingDiff: ShowingDiff;

  constructor(services: Services) {
    this.showingDiff = proposedDiffs(services, SCHEME);
  }

  /** Without `content` the rule is removed. Undefined means that the memory alone is to be changed. */
  async offer(root: Root, id: string, content?: string, isSuperseding = false): Promise<Recorded | undefined> {
    const { edit } = await root.call("planSourceEdit", { id, content });
    if (!edit) return undefined;
    const { path, line, change, guards } = edit;
    const ending =
      content === undefined ? guards.map((guard) => `It no longer ${withoutIcons(describeGuard(guard))}`) : [];
    const name = withoutIcons(path);
    const document = change && (await vscode.workspace.openTextDocument(root.uriOf(path)));
    const detail = [
      document?.isDirty
        ? "It has unsaved changes, so this takes effect when you save it"
        : "Agents that read the file learn it too",
      ...(change?.others ? [`The same words are part of ${count(change.others, "other rule")}`] : []),
      ...ending,
    ].join(". ");
    const inFile = change
      ? { label: `$(check) ${content === undefined ? "Remove it from" : "Change"} ${name}`, detail }
      : { label: `$(go-to-file) Open ${name} at line ${line}`, detail: "This change cannot be made there by itself" };
    const here = { label: "$(bookmark) Change only the memory", detail: "The file keeps its old text" };
    const ask = () => prompts.pick([inFile, here], { title: `This rule comes from ${name}`, ignoreFocusOut: true });
    const picked = await (change ? this.showingDiff({ path, ...change }, ask) : ask());
    if (picked === here) return undefined;
    if (!picked) return "refused";
    if (!change || !document) {
      const isInDraft = isDraft(vscode.window.activeTextEditor?.document);
      await showLine(root.uriOf(path), line, isInDraft ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active);
      return "aside";
    }

    const removeGuards = await askGuardsToDrop("Supersede Memory", isSuperseding ? guards : []);
    if (!removeGuards) return "refused";
    // Saving would also save what the user has not finished, which would then apply as a rule.
    if (document.isDirty) {
      await replaceText(document, change);
      if (removeGuards.length > 0) await root.call("updateMemory", { id, removeGuards });
      await showLine(document.uri, line);
      return "done";
    }
    await replaceAndSave(document, change);
    const { undo } = await root.call("recordSourceEdit", { id, path, ruleId: change.ruleId, removeGuards });
    if (content !== undefined && !isSuperseding) showSuccess(`Changed ${name}`);
    else
      offerToUndo(root, `Changed ${withoutLinks(path)}`, async () => {
        const now = await vscode.workspace.openTextDocument(document.uri);
        if (now.isDirty) throw new HoldfastError("invalid", `${path} has unsaved changes, so it was left as it is.`);
        await replaceAndSave(now, { before: change.after, after: change.before });
        await root.call("recordSourceEdit", undo);
      });
    return "done";
  }
}

/** The edit goes through the editor, which keeps the file's encoding and lets the user undo it. */
async function replaceText(document: vscode.TextDocument, { before, after }: TextChange): Promise<void> {
  const [text, name] = [document.getText(), basename(document.uri.fsPath)];
  if (text.replaceAll("\r", "") !== before.replaceAll("\r", ""))
    throw new HoldfastError(
      "invalid",
      `${name} has changed meanwhile, or is open in another encoding, so it was left as it is.`,
    );
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(document.positionAt(0), document.positionAt(text.length)), after);
  if (!(await vscode.workspace.applyEdit(edit))) throw new HoldfastError("storage", `${name} could not be edited.`);
}

async function replaceAndSave(document: vscode.TextDocument, change: TextChange): Promise<void> {
  await replaceText(document, change);
  if (!(await document.save()) && document.isDirty)
    throw new HoldfastError("storage", `${basename(document.uri.fsPath)} could not be saved.`);
}
