import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { clients } from "./clients.js";

/**
 * Plays scripted model turns through a real client, with an empty home, an empty environment and no network but
 * loopback. Needs Linux, `unshare` and `ip`. The client reads its project configuration from `cwd`.
 *
 * A step is one turn, and an array of steps is one turn with parallel calls:
 *   { read: path }   { edit: path, from, to }   { write: path, content }   { shell: command }
 *   { mcp: tool, input, server? }   { tool: name, input, namespace? }   { subagent: steps }   { say: text }
 * `from` and `to` must be whole lines for Codex. `tokens` on a step is the prompt size reported, to force compaction.
 *
 * Options: `trust` (default true) trusts the project and its hooks; `watch` lists files whose contents are recorded
 * with each request; `model`, `args`, `env` and `homeFiles` go to the client; `before` is a shell command that runs
 * first, in `cwd` and with the run's home; `unattended` is Cline's default mode; `keep` leaves the run's folder, `dir`.
 *
 * Returns { code, timedOut, stdout, stderr, unplayed, dir, requests: [{ agent, path, at, body, files }] }, where
 * `agent` is 'main', 'subagent' or 'side'.
 */
export async function runAgent({ client, cwd, keep = false, ...options }) {
  if (!clients[client]) throw new Error(`Unknown client ${client}. Use one of: ${Object.keys(clients).join(", ")}.`);
  const defaults = { prompt: "Do the work.", steps: [], trust: true, watch: [], args: [], timeoutMs: 120_000 };
  const dir = await mkdtemp(join(tmpdir(), "agent-rig-"));
  try {
    const [home, tmp] = [join(dir, "home"), join(dir, "tmp")];
    await Promise.all([mkdir(home), mkdir(tmp)]);
    await writeFile(join(dir, "job.json"), JSON.stringify({ ...defaults, ...options, client, cwd: resolve(cwd) }));
    const env = [`HOME=${home}`, `TMPDIR=${tmp}`, `PATH=${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`];
    const unshare = process.getuid() === 0 ? "-n" : "-rn";
    await promisify(execFile)("unshare", [
      unshare,
      // What a client leaves running, as Cline does its daemon, ends with the namespace.
      ...["--pid", "--fork", "--mount-proc"],
      "env",
      "-i",
      ...env,
      process.execPath,
      join(import.meta.dirname, "inside.js"),
      dir,
    ]);
    return { ...JSON.parse(await readFile(join(dir, "result.json"), "utf8")), dir };
  } finally {
    if (!keep) await rm(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}
