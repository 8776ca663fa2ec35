import * as vscode from "vscode";
import { messageOf } from "./core/errors";
import { count } from "./core/text/plain";
import { startConnecting } from "./vscode/agents/connect";
import { startThreads } from "./vscode/agents/threads";
import { startTools } from "./vscode/agents/tools";
import { startChat } from "./vscode/chat/participant";
import { startGutter } from "./vscode/marks/gutter";
import { startHovers } from "./vscode/marks/hover";
import { startLens } from "./vscode/marks/lens";
import { startStatusBar } from "./vscode/marks/status-bar";
import { startEvidence } from "./vscode/meaning/evidence";
import { startModel } from "./vscode/meaning/model";
import { startMemoryCommands } from "./vscode/memories/commands";
import { startProfile } from "./vscode/memories/profile";
import { startModuleCommands } from "./vscode/modules/commands";
import { startOverview } from "./vscode/overview/panel";
import { startPacks } from "./vscode/packs/commands";
import { startSettling } from "./vscode/review/settle";
import { startReview } from "./vscode/review/view";
import { startSearch } from "./vscode/search/search";
import { startTaskPage } from "./vscode/tasks/page";
import { startTasksView } from "./vscode/tasks/view";
import { startExport } from "./vscode/transfer/export";
import { startImport } from "./vscode/transfer/import";
import { startAllMemories } from "./vscode/trees/all-memories";
import { startThisFile } from "./vscode/trees/this-file";
import { startConsolidation } from "./vscode/upkeep/consolidation";
import { startExtraction } from "./vscode/upkeep/extraction";
import { startRenames } from "./vscode/upkeep/renames";
import { startRestore } from "./vscode/upkeep/restore";
import { startWhy } from "./vscode/why/panel";
import type { Services } from "./vscode/workspace/feature";
import { startHelp } from "./vscode/workspace/help";
import { OpenFiles } from "./vscode/workspace/open-files";
import { startPalette } from "./vscode/workspace/palette";
import { Roots } from "./vscode/workspace/roots";
import { Staleness } from "./vscode/workspace/staleness";

const FEATURES: Record<string, (services: Services) => unknown> = {
  palette: startPalette,
  thisFile: startThisFile,
  allMemories: startAllMemories,
  review: startReview,
  settling: startSettling,
  tasks: startTasksView,
  taskPage: startTaskPage,
  hovers: startHovers,
  gutter: startGutter,
  lens: startLens,
  statusBar: startStatusBar,
  memoryCommands: startMemoryCommands,
  moduleCommands: startModuleCommands,
  why: startWhy,
  overview: startOverview,
  search: startSearch,
  model: startModel,
  evidence: startEvidence,
  packs: startPacks,
  import: startImport,
  export: startExport,
  restore: startRestore,
  consolidation: startConsolidation,
  extraction: startExtraction,
  profile: startProfile,
  renames: startRenames,
  chat: startChat,
  tools: startTools,
  threads: startThreads,
  help: startHelp,
  connecting: startConnecting,
};

let roots: Roots | undefined;

/** Exports no API. Under test it returns the features, because the editor has no way to read a tree. */
export function activate(context: vscode.ExtensionContext): unknown {
  const log = vscode.window.createOutputChannel("Holdfast", { log: true });
  roots = new Roots(context.asAbsolutePath("dist/worker.js"), log);
  const services = {
    context,
    log,
    roots,
    openFiles: new OpenFiles(roots, log),
    staleness: new Staleness({ context, roots, log }),
  };
  context.subscriptions.push(log, services.openFiles);

  const started: Record<string, unknown> = {};
  for (const [name, start] of Object.entries(FEATURES)) {
    try {
      started[name] = start(services);
    } catch (error) {
      // Forks of VS Code lack some APIs, chat above all. The rest carries on.
      log.error(`Could not start ${name}: ${messageOf(error)}`);
    }
  }
  log.info(`Started, with ${count(roots.withStores.length, "store")} in ${count(roots.all.length, "folder")}.`);
  return context.extensionMode === vscode.ExtensionMode.Test ? started : undefined;
}

export async function deactivate(): Promise<void> {
  await roots?.close();
}
