import { setImmediate as nextTurn } from "node:timers/promises";
import * as vscode from "vscode";
import { messageOf } from "./core/base/errors";
import { count } from "./core/base/text/plain";
import type { Services } from "./vscode/workspace/feature";
import { IdleJobs } from "./vscode/workspace/idle";
import { OpenFiles } from "./vscode/workspace/open-files";
import { Roots } from "./vscode/workspace/roots";
import { Staleness } from "./vscode/workspace/staleness";
import { createTestApi, type TestApi } from "./vscode/workspace/test-api";

/** Each is loaded in its own turn of the event loop, so that activation never blocks other extensions. */
const FEATURES: Record<string, () => Promise<(services: Services) => unknown>> = {
  palette: async () => (await import("./vscode/workspace/palette")).startPalette,
  actions: async () => (await import("./vscode/workspace/actions")).startActions,
  thisFile: async () => (await import("./vscode/trees/this-file")).startThisFile,
  allMemories: async () => (await import("./vscode/trees/all-memories")).startAllMemories,
  review: async () => (await import("./vscode/review/view")).startReview,
  settling: async () => (await import("./vscode/review/settle")).startSettling,
  tasks: async () => (await import("./vscode/tasks/view")).startTasksView,
  taskPage: async () => (await import("./vscode/tasks/page")).startTaskPage,
  hovers: async () => (await import("./vscode/marks/hover")).startHovers,
  gutter: async () => (await import("./vscode/marks/gutter")).startGutter,
  lens: async () => (await import("./vscode/marks/lens")).startLens,
  diagnostics: async () => (await import("./vscode/guards/diagnostics")).startDiagnostics,
  suggestions: async () => (await import("./vscode/guards/suggestions")).startSuggestions,
  statusBar: async () => (await import("./vscode/marks/status-bar")).startStatusBar,
  memoryCommands: async () => (await import("./vscode/memories/commands")).startMemoryCommands,
  moduleCommands: async () => (await import("./vscode/modules/commands")).startModuleCommands,
  why: async () => (await import("./vscode/why/panel")).startWhy,
  overview: async () => (await import("./vscode/overview/panel")).startOverview,
  search: async () => (await import("./vscode/search/search")).startSearch,
  model: async () => (await import("./vscode/meaning/model")).startModel,
  evidence: async () => (await import("./vscode/meaning/evidence")).startEvidence,
  packs: async () => (await import("./vscode/packs/commands")).startPacks,
  import: async () => (await import("./vscode/transfer/import")).startImport,
  newSources: async () => (await import("./vscode/transfer/new-sources")).startNewSources,
  slim: async () => (await import("./vscode/transfer/slim")).startSlim,
  export: async () => (await import("./vscode/transfer/export")).startExport,
  restore: async () => (await import("./vscode/upkeep/restore")).startRestore,
  consolidation: async () => (await import("./vscode/upkeep/consolidation")).startConsolidation,
  extraction: async () => (await import("./vscode/upkeep/extraction")).startExtraction,
  profile: async () => (await import("./vscode/memories/profile")).startProfile,
  renames: async () => (await import("./vscode/upkeep/renames")).startRenames,
  chat: async () => (await import("./vscode/chat/participant")).startChat,
  tools: async () => (await import("./vscode/agents/tools")).startTools,
  threads: async () => (await import("./vscode/agents/threads")).startThreads,
  help: async () => (await import("./vscode/workspace/help")).startHelp,
  connecting: async () => (await import("./vscode/agents/connect")).startConnecting,
};

let roots: Roots | undefined;

/** Exports no API, except to tests. */
export async function activate(context: vscode.ExtensionContext): Promise<TestApi | undefined> {
  const log = vscode.window.createOutputChannel("Holdfast", { log: true });
  roots = new Roots(context.asAbsolutePath("dist/worker.js"), log);
  const openFiles = new OpenFiles(roots, log);
  const idleJobs = new IdleJobs(roots);
  const staleness = new Staleness(roots, idleJobs, log);
  const services = { context, log, roots, openFiles, idleJobs, staleness };
  context.subscriptions.push(log, openFiles, idleJobs, staleness);

  const started: Record<string, unknown> = {};
  for (const [name, load] of Object.entries(FEATURES)) {
    try {
      await nextTurn();
      started[name] = (await load())(services);
    } catch (error) {
      // Forks of VS Code lack some APIs, chat above all. The other features still start.
      log.error(`Could not start ${name}: ${messageOf(error)}`);
    }
  }
  log.info(`Started, with ${count(roots.withStores.length, "store")} in ${count(roots.all.length, "folder")}.`);
  return context.extensionMode === vscode.ExtensionMode.Test ? createTestApi(services, started) : undefined;
}

export async function deactivate(): Promise<void> {
  await roots?.close();
}
