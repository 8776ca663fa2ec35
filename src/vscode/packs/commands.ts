import * as vscode from "vscode";
import { fenced } from "../../core/base/text/markdown";
import { DEFAULT_BUDGET } from "../../core/features/packs/pack";
import { explainPack, summarizePack } from "../../core/render/pack";
import { prompts, showSuccess } from "../prompts/prompts";
import { provideDocuments } from "../workspace/documents";
import { command, requireTrust, type Services } from "../workspace/feature";
import { rootFor } from "../workspace/targets";
import { withCommas } from "../../core/base/text/plain";

/** A brief pack has the text of this many of the memories that were left out. */
const MAX_EXPLAINED = 200;

/** The pack for the active file: on the clipboard for any agent, or in a read-only tab with its reasons. */
export function startPacks(services: Services): void {
  let preview = "";
  const documentOf = provideDocuments(services, "holdfast-context", () => preview);
  const assemble = async (question?: string) => {
    const root = await rootFor(services);
    const location = services.openFiles.active && services.roots.locate(services.openFiles.active.uri);
    return root?.call("assemblePack", {
      brief: true,
      files: location ? [`./${location.path}`] : [],
      question,
      preview: question !== undefined,
    });
  };

  command(services, "copyContext", async () => {
    requireTrust();
    const pack = await assemble();
    if (!pack?.markdown) return pack && void prompts.inform(summarizePack(pack, DEFAULT_BUDGET));
    await vscode.env.clipboard.writeText(pack.markdown);
    showSuccess(`Copied ${summarizePack(pack, DEFAULT_BUDGET)}`);
  });
  command(services, "previewContext", async () => {
    const question = await prompts.input({
      title: "Preview Context",
      prompt: "What is the task or question? You may leave this empty.",
    });
    const pack = question === undefined ? undefined : await assemble(question);
    if (!pack) return;
    const omitted = pack.omitted.slice(0, MAX_EXPLAINED);
    const unlisted = pack.omitted.length - omitted.length;
    const reasons = [
      summarizePack(pack, DEFAULT_BUDGET),
      ...explainPack({ ...pack, omitted }, DEFAULT_BUDGET).slice(1),
    ];
    if (unlisted > 0) reasons.push(`out and ${withCommas(unlisted)} more`);
    preview = `${pack.markdown}\n# Why each memory is in or out\n\n${fenced(reasons.join("\n"))}\n`;
    const uri = documentOf("Context.md", { at: String(Date.now()) });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  });
}
