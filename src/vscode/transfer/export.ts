import { count } from "../../core/base/text/plain";
import { withProgress } from "../prompts/progress";
import { prompts } from "../prompts/prompts";
import type { Services } from "../workspace/feature";
import { commandInRoot } from "../workspace/targets";

const NAMES = { copilot: "Copilot", cursor: "Cursor", claude: "Claude Code", cline: "Cline" };

export function startExport(services: Services): void {
  commandInRoot(services, "export", async (root) => {
    const { DIALECTS, MARKDOWN_PAGE, RULE_FORMATS } = await import("../../core/features/export/dialects");
    const items = [
      ...RULE_FORMATS.map((format) => ({
        label: NAMES[format],
        description: `rule files in ${DIALECTS[format].folder}`,
        format,
      })),
      { label: "Markdown", description: `one page for people, ${MARKDOWN_PAGE}`, format: "markdown" as const },
    ];
    const picked = await prompts.pick(items, { placeHolder: "Export the shared memories for whom?" });
    if (!picked) return;
    const { format } = picked;
    const { files, outdated } = await withProgress("Exporting", (job) =>
      root.follow(job, "exportGenerated", { format }),
    );
    void prompts.inform(
      `The export is ${count(files.length, "file")}. ${outdated.length > 0 ? `${outdated.length} changed: commit them with the memories.` : "None had to change."}`,
    );
  });
}
