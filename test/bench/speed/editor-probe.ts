// Runs inside the extension host. See in-editor.ts.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import * as vscode from "vscode";

declare const PROBE: { root: string; file: string; first?: string; pulls: { commit; shows }[]; report: string };

/** Long enough for the editor's idle work to start again. */
const PAUSE_MS = 5000;
const TICK_MS = 2;

/** How long this thread has had a core, which leaves out its waits for one. Only Linux tells. */
const threadTime = () =>
  process.platform === "linux" ? parseInt(readFileSync("/proc/thread-self/schedstat", "utf8")) / 1e6 : 0;

export async function run() {
  const { root, file, first, pulls, report } = PROBE;
  // The file is opened first, so that what the editor's own extensions do about that is over.
  const { document } = await vscode.window.showTextDocument(vscode.Uri.file(`${root}/${file}`));
  await setTimeout(PAUSE_MS);
  const figures = { stalls: { start: 0, later: 0, busy: 0 }, pulls: [], diagnostics: [], opening: undefined, added: 0 };
  const before = process.memoryUsage.rss();
  let phase = "start";
  let [last, used] = [performance.now(), threadTime()];
  const ticking = setInterval(() => {
    figures.stalls[phase] = Math.max(figures.stalls[phase], performance.now() - last - TICK_MS);
    figures.stalls.busy = Math.max(figures.stalls.busy, threadTime() - used);
    [last, used] = [performance.now(), threadTime()];
  }, TICK_MS);

  const shows = async (text) => {
    const start = performance.now();
    for (const deadline = start + 600_000; performance.now() < deadline; await setTimeout(5)) {
      const position = new vscode.Position(0, 0);
      const hovers = await vscode.commands.executeCommand("vscode.executeHoverProvider", document.uri, position);
      if (hovers.some(({ contents }) => contents.some(({ value }) => value.includes(text))))
        return performance.now() - start;
    }
    throw new Error(`No hover shows "${text}".`);
  };

  const start = performance.now();
  await vscode.extensions.getExtension("holdfast.holdfast").activate();
  await setTimeout(2 * TICK_MS);
  phase = "later";
  await vscode.commands.executeCommand("workbench.view.extension.holdfast");
  if (first) figures.opening = (await shows(first)) && performance.now() - start;
  await setTimeout(PAUSE_MS);
  for (const pull of pulls) {
    await promisify(execFile)("git", ["merge", "--ff-only", "-q", pull.commit], { cwd: root });
    figures.pulls.push(await shows(pull.shows));
    await setTimeout(PAUSE_MS);
  }
  if (pulls.length > 0) figures.diagnostics = await timeDiagnostics(root);
  figures.added = (process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20;
  clearInterval(ticking);
  writeFileSync(report, JSON.stringify(figures));
}

/** From typing a violation in a file of 2,000 lines until it is underlined. */
async function timeDiagnostics(root) {
  const path = `${root}/src/long.ts`;
  const block = (n) => `export function f${n}(a: number) {\n  const b = db.orders.find(a + ${n});\n  return b.id;\n}\n`;
  writeFileSync(path, Array.from({ length: 500 }, (_, n) => block(n)).join(""));
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(path));
  const underlined = () =>
    vscode.languages.getDiagnostics(editor.document.uri).filter(({ source }) => source === "Holdfast");
  const times = [];
  for (let round = 1; round <= 11; round++) {
    await setTimeout(1000);
    await editor.edit((edit) => edit.insert(new vscode.Position(1000, 0), `db.query(${round});\n`));
    const start = performance.now();
    while (underlined().length < round) await setTimeout(TICK_MS);
    times.push(performance.now() - start);
  }
  return times;
}
