import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../../core/base/errors";
import { AGENT_WRITES } from "../../core/ports/workspace";
import type { ConfigEdit } from "../../host/user/agent-config";
import { hasLauncher, installLauncher, LAUNCHER } from "../../host/user/launcher";
import { withoutLinks } from "../prompts/escape";
import { prompts, showSuccess } from "../prompts/prompts";
import { provideDocuments } from "../workspace/documents";
import { command, type Services } from "../workspace/feature";
import { commandInRoot } from "../workspace/targets";

const REFRESH_AFTER_MS = 3000;

const MEANINGS: Record<(typeof AGENT_WRITES)[number], [label: string, detail: string]> = {
  review: ["Propose", "What an agent stores or changes waits in Review until you approve it"],
  trusted: ["Write directly", "What an agent stores or changes is shared at once, as if you had written it"],
  off: ["Only read", "An agent cannot store or change memories"],
};

export function startConnecting(services: Services): void {
  const { context, log } = services;
  const dist = context.asAbsolutePath("dist");
  let previewed: ConfigEdit | undefined;
  const documentOf = provideDocuments(services, "holdfast-config", (query) =>
    query.get("side") === "after" ? (previewed?.after ?? "") : (previewed?.before ?? ""),
  );

  commandInRoot(services, "connectAgent", async (root) => {
    const { AGENTS, applyConnection, planConnection } = await import("../../host/user/agent-config");
    const items = AGENTS.map((agent) => ({ label: agent }));
    const agent = (await prompts.pick(items, { placeHolder: "Which agent?" }))?.label;
    if (!agent) return;
    const globalStorage = dirname(context.globalStorageUri.fsPath);
    const edit = (previewed = planConnection({ agent, folder: root.folder.uri.fsPath, globalStorage }));
    if (edit.after !== edit.before && !(await approve(edit, agent, documentOf))) return;
    installLauncher(dist);
    if (edit.after !== edit.before) applyConnection(edit);
    void prompts.inform(withoutLinks(`${agent} is set up in ${edit.path}. Restart it to use Holdfast.`));
  });

  command(services, "setAgentWrites", async () => {
    const { readConfig, writeConfig } = await import("../../host/user/config");
    const now = readConfig().agentWrites;
    const items = AGENT_WRITES.map((value) => {
      const [label, detail] = MEANINGS[value];
      return { label, detail, value, description: value === now ? "now" : undefined };
    });
    const picked = await prompts.pick(items, { placeHolder: "What may agents do, in every workspace?" });
    if (!picked) return;
    writeConfig({ agentWrites: picked.value });
    showSuccess(picked.detail);
  });

  const timer = setTimeout(() => {
    try {
      if (context.extensionMode === vscode.ExtensionMode.Production && hasLauncher()) installLauncher(dist);
    } catch (error) {
      log.warn(`The agents' launcher was not updated: ${messageOf(error)}`);
    }
  }, REFRESH_AFTER_MS);
  context.subscriptions.push({ dispose: () => clearTimeout(timer) });
}

async function approve({ path }: ConfigEdit, agent: string, documentOf: ReturnType<typeof provideDocuments>) {
  const [before, after] = ["before", "after"].map((side) =>
    documentOf(basename(path), { side, at: String(Date.now()) }),
  );
  await vscode.commands.executeCommand("vscode.diff", before, after, `${basename(path)}: with Holdfast`);
  const question = `Connect ${agent}? This writes the change to ${path}, and a launcher to ~/${LAUNCHER}.`;
  const picked = await prompts.warn(withoutLinks(question), "Connect", "Cancel");
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(
    tabs.filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === after?.scheme),
  );
  return picked === "Connect";
}
