import * as vscode from "vscode";
import { shortId } from "../../core/model/memories/vocabulary";
import { provideDocuments } from "../workspace/documents";
import { command, reporting, withoutIcons, type Services } from "../workspace/feature";
import { rootFor } from "../workspace/targets";

/** A list of the threads. Picking one opens it to read, and its button deletes it. */
export function startThreads(services: Services): void {
  const documentOf = provideDocuments(services, "holdfast-thread", async (query) => {
    const found = await services.roots.find(query.get("root") ?? "")?.call("getThread", { id: query.get("id") ?? "" });
    const { renderThread } = await import("../../core/features/threads/render");
    return found ? renderThread(found.thread) : "That folder is no longer open.";
  });

  command(services, "showThreads", async () => {
    const root = await rootFor(services);
    if (!root) return;
    const { describeThread } = await import("../../core/features/threads/render");
    const buttons = [{ iconPath: new vscode.ThemeIcon("trash"), tooltip: "Delete Thread" }];
    const items = (await root.call("listThreads", {})).threads.map((thread) => ({
      label: withoutIcons(thread.goal) || shortId(thread.id),
      detail: withoutIcons(`${shortId(thread.id)} · ${describeThread(thread)}`),
      buttons,
      thread,
    }));
    if (items.length === 0)
      return void vscode.window.showInformationMessage("No threads yet. Agents and @holdfast save them as they work.");

    const pick = vscode.window.createQuickPick<(typeof items)[number]>();
    Object.assign(pick, { items, placeholder: "Which thread do you want to read?", matchOnDetail: true });
    pick.onDidTriggerItemButton(({ item }) =>
      reporting(services.log, async () => {
        await root.call("deleteThreads", { ids: [item.thread.id] });
        pick.items = pick.items.filter((other) => other !== item);
      }),
    );
    pick.onDidAccept(() => {
      const { id, updatedAt = "" } = pick.selectedItems[0]?.thread ?? {};
      if (!id) return;
      pick.hide();
      void vscode.window.showTextDocument(documentOf(`Thread ${shortId(id)}.md`, { root: root.path, id, updatedAt }));
    });
    pick.onDidHide(() => pick.dispose());
    pick.show();
  });
}
