// The peer is installed in a cache folder of its own, so it is none of the project's dependencies.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { connect } from "./mcp-client";

export const PEER = "@ai-devkit/memory@0.20.1";

const folder = join(homedir(), ".cache", "holdfast-bench", PEER.replace(/\W+/g, "-"));
const sqlite = join(folder, "node_modules/better-sqlite3");

export function installPeer() {
  if (existsSync(join(sqlite, "build/Release/better_sqlite3.node"))) return;
  console.error(`Installing ${PEER} in ${folder}, and compiling its SQLite.`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), "{}\n");
  const env = { ...process.env, npm_config_nodedir: dirname(dirname(realpathSync(process.execPath))) };
  execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", PEER], { stdio: "pipe" });
  execFileSync("npm", ["run", "build-release"], { cwd: sqlite, env, stdio: "pipe" });
}

/** It keeps its database under HOME. */
export async function buildPeer(home, memories) {
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, ".ai-devkit.json"), JSON.stringify({ memory: { semantic: false } }));
  const server = peerIn(home);
  const connection = await connect(server);
  for (const memory of memories) await connection.call(server.write(memory));
  await connection.close();
  cpSync(join(home, ".ai-devkit"), join(home, "built"), { recursive: true });
}

/** Takes away what measuring has written. */
export function resetPeer(home) {
  rmSync(join(home, ".ai-devkit"), { recursive: true });
  cpSync(join(home, "built"), join(home, ".ai-devkit"), { recursive: true });
}

export function peerIn(home) {
  let written = 0;
  const run = Date.now().toString(36);
  return {
    args: [join(folder, "node_modules/@ai-devkit/memory/dist/index.js")],
    cwd: home,
    env: { HOME: home },
    search: (query) => ["memory_searchKnowledge", { query, limit: 10 }],
    found: ({ content }) => JSON.parse(content[0].text).results.length,
    // It wants a title that no other memory has.
    write: ({ content }) => ["memory_storeKnowledge", { title: `Entry ${run}${written++}`, content }],
  };
}
