import * as vscode from "vscode";
import { Cancelled } from "../../core/base/errors";
import { withProgress } from "../prompts/progress";
import { prompts, showSuccess } from "../prompts/prompts";
import { setContext } from "../workspace/context-keys";
import { command, type Services } from "../workspace/feature";
import { oneAtATime } from "../workspace/one-at-a-time";

const SUGGESTED_KEY = "hintedAtMeaning";

/** The choice is the user's, for every workspace and the CLI too. */
export function startModel(services: Services): void {
  const { context, roots, log } = services;
  // The CLI can change it too, so it is read again whenever the user comes back to the window.
  const update = oneAtATime(log, async () => {
    if (roots.withStores.length > 0) await isOn();
  });
  const tellStores = () => Promise.allSettled(roots.withStores.map((root) => root.send({ kind: "embed" })));
  context.subscriptions.push(roots.onDidChange(update), vscode.window.onDidChangeWindowState(update));
  update();

  command(services, "turnOnMeaning", async () => {
    const ways = [
      { label: "$(cloud-download) Download the model", description: "once, from Hugging Face", isLocal: false },
      { label: "$(folder) Use a model in a folder…", description: "an ONNX sentence-embedding model", isLocal: true },
    ];
    const way = await prompts.pick(ways, {
      title: "Turn On Search by Meaning",
      placeHolder: "It runs on this machine. No memory leaves it.",
    });
    const [folder] = way?.isLocal
      ? ((await prompts.pickFiles({ canSelectFolders: true, canSelectFiles: false })) ?? [])
      : [];
    if (!way || (way.isLocal && !folder)) return;
    await install(services, folder?.fsPath);
    setContext("meaningIsOn", true);
    await tellStores();
    void prompts.inform("Search by meaning is on.");
  });
  command(services, "turnOffMeaning", async () => {
    (await import("../../host/model/install")).removeModel();
    setContext("meaningIsOn", false);
    await tellStores();
    showSuccess("Search by meaning is off, and its download is deleted");
  });
}

/** Offers search by meaning, once for each user. */
export async function suggestMeaningSearch({ context: { globalState } }: Services): Promise<void> {
  if (globalState.get(SUGGESTED_KEY) || (await isOn())) return;
  await globalState.update(SUGGESTED_KEY, true);
  const message = "Holdfast searches by words. With a small local model, it also finds what is worded differently.";
  if (await prompts.inform(message, "Turn On…")) await vscode.commands.executeCommand("holdfast.turnOnMeaning");
}

/** Also updates the context key for the palette. */
async function isOn(): Promise<boolean> {
  const { model } = (await import("../../host/user/config")).readConfig();
  setContext("meaningIsOn", !!model);
  return !!model;
}

async function install({ context }: Services, folder?: string): Promise<void> {
  const { installModel } = await import("../../host/model/install");
  await withProgress("Installing the model", async (job) => {
    let shown = 0;
    const progress = (bytes: number, total: number) => {
      const done = Math.round(bytes / 1e6);
      if (done > shown) job.report({ step: "megabytes", done: (shown = done), total: Math.round(total / 1e6) });
    };
    await installModel(context.asAbsolutePath("dist/model.js"), { folder, signal: job.signal, progress }).catch(
      (error: unknown) => {
        throw job.signal.aborted ? new Cancelled() : error;
      },
    );
  });
}
