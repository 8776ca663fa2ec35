// Times the hooks as an agent runs them, against a Node that does nothing. Usage: hooks.ts [--size 10000] [--keep <folder>]
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Data } from "./speed/data";
import { buildStore } from "./speed/stores";

const ROUNDS = 15;
const { values } = parseArgs({ options: { size: { type: "string", default: "10000" }, keep: { type: "string" } } });

async function main() {
  const folder = values.keep ?? realpathSync(mkdtempSync(join(tmpdir(), "holdfast-bench-")));
  const [cwd, data] = [join(folder, "store"), new Data(Number(values.size), 2)];
  const run = (program, args, input = "") =>
    execFileSync(program, args, { cwd, input, env: { PATH: process.env.PATH, HOME: folder } });
  const holdfast = (...args) => run(process.execPath, [resolve("dist/cli.js"), ...args]);
  if (!existsSync(cwd)) {
    await buildStore(
      cwd,
      data,
      Array.from({ length: data.size }, () => data.memory()),
      "imported",
    );
  }
  holdfast("connect", "claude-code", "--yes");
  const { command } = JSON.parse(readFileSync(join(cwd, ".claude/settings.json"), "utf8")).hooks.Stop[0].hooks[0];
  const send = (hook_event_name, fields = {}) =>
    run("sh", ["-c", command], JSON.stringify({ session_id: `${process.pid}`, cwd, hook_event_name, ...fields }));
  const tool = (event, tool_name, file, content?) =>
    send(event, { tool_name, tool_input: { file_path: join(cwd, file), content } });
  const steps = {
    "Node, doing nothing": () => run(process.execPath, ["-e", ""]),
    "A first read": (file) => tool("PostToolUse", "Read", file),
    "Nothing new to say": (file) => tool("PostToolUse", "Read", file),
    "A prompt": () => send("UserPromptSubmit", { prompt: data.sentence() }),
    "A guarded edit, allowed": (file) => tool("PreToolUse", "Write", file, "f(1);"),
    "A guarded edit, denied": (file) => tool("PreToolUse", "Write", file, "db.query(1);"),
    "A stop": () => send("Stop"),
  };
  send("SessionStart");
  const times = Object.keys(steps).map(() => []);
  for (const file of data.random.shuffled(data.files.filter((name) => name.endsWith(".ts"))).slice(0, ROUNDS))
    Object.values(steps).forEach((step, place) => {
      const start = performance.now();
      step(file);
      times[place].push(performance.now() - start);
    });
  const medians = times.map((all) => all.sort((a, b) => a - b)[ROUNDS >> 1]);
  const rowOf = (median) => ({
    "median, ms": Math.round(median),
    "over Node": Number((median / medians[0]).toFixed(1)),
  });
  console.table(Object.fromEntries(Object.keys(steps).map((name, place) => [name, rowOf(medians[place])])));
  if (!values.keep) rmSync(folder, { recursive: true });
}

void main();
