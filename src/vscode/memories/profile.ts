import * as vscode from "vscode";
import { provideDocuments } from "../workspace/documents";
import { command, type Services } from "../workspace/feature";
import { rootFor } from "../workspace/targets";

const HOW = [
  "Only you and your agents see this. To add to it, run Add Memory, write `key: value`, and choose Namespace behind the",
  "details button. A new value for a key replaces the old one.",
].join("\n");

export function startProfile(services: Services): void {
  const documentOf = provideDocuments(services, "holdfast-profile", async (query) => {
    const profile = await services.roots.find(query.get("root") ?? "")?.call("getProfile", {});
    return `# Your profile\n\n${HOW}\n\n${profile?.markdown ?? ""}`;
  });
  command(services, "showProfile", async () => {
    const root = await rootFor(services);
    if (root) await vscode.window.showTextDocument(documentOf("Profile.md", { root: root.path }));
  });
}
