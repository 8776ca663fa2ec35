import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { runAgent } from "./rig/index.js";

export const CLI = resolve("dist/cli.js");
/** Holdfast's name for each of the rig's clients. */
export const AGENTS = { claude: "claude-code", codex: "codex", gemini: "gemini", copilot: "copilot", cline: "cline" };

/** A git repository with these files, which is removed when the test ends. */
export function createRepository(t, files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "holdfast-agents-")));
  t.after(() => rmSync(folder, { recursive: true }));
  const cwd = join(folder, "shop");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const options = { cwd, encoding: "utf8", env: { PATH: process.env.PATH, HOME: join(folder, "home") } };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", ...args], options);
  const holdfast = (...args) => JSON.parse(execFileSync(process.execPath, [CLI, "--json", ...args], options));
  git("init", "-q");
  return { cwd, holdfast, git };
}

/** Plays every step, and returns the main agent's requests as text. The one at index n follows n steps. */
export async function play(options) {
  const { code, stderr, requests, unplayed } = await runAgent(options);
  assert.deepEqual([code, unplayed], [0, []], stderr);
  const bodiesOf = (agent) =>
    requests.filter((request) => request.agent === agent).map(({ body }) => JSON.stringify(body));
  return Object.assign(bodiesOf("main"), { ofSubagent: bodiesOf("subagent") });
}
