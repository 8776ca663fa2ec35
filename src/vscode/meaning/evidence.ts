import * as vscode from "vscode";
import { count } from "../../core/base/text/plain";
import { withoutIcons, withoutLinks } from "../prompts/escape";
import { withProgress } from "../prompts/progress";
import { prompts, showSuccess } from "../prompts/prompts";
import { command, requireTrust, type Services } from "../workspace/feature";
import { rootFor } from "../workspace/targets";

export function startEvidence(services: Services): void {
  command(services, "addEvidence", async (clicked) => {
    requireTrust();
    const given = clicked instanceof vscode.Uri ? clicked : undefined;
    const root = (given && services.roots.locate(given)?.root) ?? (await rootFor(services));
    const uris = given
      ? [given]
      : root && (await prompts.pickFiles({ canSelectMany: true, openLabel: "Add as Evidence" }));
    if (!root || !uris) return;
    const { sources } = await withProgress("Adding evidence", (job) =>
      root.follow(job, "addEvidence", { paths: uris.map(({ fsPath }) => fsPath) }),
    );
    const skipped = sources.flatMap((source) => source.skipped.map(({ path, reason }) => `${path}: ${reason}`));
    if (skipped.length > 0) void prompts.warn(withoutLinks(`Not searched: ${skipped.join(" ")}`));
    showSuccess("Added. Search Memories finds it, as supporting material.");
  });
  command(services, "removeEvidence", async () => {
    requireTrust();
    const root = await rootFor(services);
    const { sources = [] } = (await root?.call("listEvidence", {})) ?? {};
    const items = sources.map(({ path, files }) => ({
      label: withoutIcons(path),
      description: count(files, "file"),
      path,
    }));
    const placeHolder = items.length > 0 ? "Stop searching what? The files stay." : "There is no evidence.";
    const picked = root && (await prompts.pick(items, { placeHolder }));
    if (!picked) return;
    await root.call("removeEvidence", { paths: [picked.path] });
    showSuccess("Evidence removed");
  });
}
