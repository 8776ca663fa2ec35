import * as vscode from "vscode";
import { DIALECTS, RULE_FORMATS } from "../../core/exports/dialects";
import { count } from "../../core/text/plain";
import { MIRROR, writeMirror, writeRuleFiles } from "../../host/export-files";
import { command, requireTrust, type Services } from "../workspace/feature";
import { rootFor } from "../workspace/targets";

const NAMES = { copilot: "Copilot", cursor: "Cursor", claude: "Claude Code", cline: "Cline" };

export function startExport(services: Services): void {
  command(services, "export", async () => {
    requireTrust();
    const root = await rootFor(services);
    const items = [
      ...RULE_FORMATS.map((format) => ({
        label: NAMES[format],
        description: `rule files in ${DIALECTS[format].folder}`,
        format,
      })),
      { label: "Markdown", description: `one page for people, ${MIRROR}`, format: undefined },
    ];
    const picked =
      root && (await vscode.window.showQuickPick(items, { placeHolder: "Export the shared memories for whom?" }));
    if (!picked) return;
    const { format } = picked;
    const { files, outdated } = format
      ? writeRuleFiles(root.path, format, await root.call("renderRuleFiles", { format }), {})
      : writeMirror(root.path, (await root.call("renderMirror", {})).text, {});
    void vscode.window.showInformationMessage(
      `The export is ${count(files.length, "file")}. ${outdated.length > 0 ? `${outdated.length} changed: commit them with the memories.` : "None had to change."}`,
    );
  });
}
