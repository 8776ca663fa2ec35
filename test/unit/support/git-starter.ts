// The tests start git thousands of times. Linux copies the starting process's page tables each time, which costs a test
// worker more than git itself does. So a small process starts git for it, with the same arguments and the same result.
import childProcess from "node:child_process";
import * as fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { deserialize, serialize } from "node:v8";

const { spawn, spawnSync } = childProcess;

// This file is run again for each file of tests.
if (process.platform === "linux" && !globalThis.hasGitStarter) {
  globalThis.hasGitStarter = true;
  const folder = fs.mkdtempSync(join(tmpdir(), "holdfast-git-"));
  spawnSync("mkfifo", ["asked", "answered"], { cwd: folder });
  const script = join(import.meta.dirname, "git-starter-process.mjs");
  spawn(process.execPath, [script], { cwd: folder, stdio: "ignore", env: {} }).unref();
  const [asked, answered] = [fs.openSync(join(folder, "asked"), "w"), fs.openSync(join(folder, "answered"), "r")];
  let calls = 0;

  // A hook's time limit can end a call at any point. So each has its own files, and the pipes only say when to look.
  childProcess.spawnSync = (program, args, options) => {
    if (basename(program) !== "git") return spawnSync(program, args, options);
    const number = ++calls;
    const [request, result] = [join(folder, `${number}`), join(folder, `${number}.result`)];
    fs.writeFileSync(request, serialize([program, args, { cwd: process.cwd(), env: { ...process.env }, ...options }]));
    fs.writeSync(asked, Uint32Array.of(number));
    for (const done = new Uint32Array(1); done[0] !== number;)
      if (fs.readSync(answered, done) === 0) throw new Error("The process that starts git has ended.");
    const bytes = fs.readFileSync(result);
    for (const file of [request, result]) fs.unlinkSync(file);
    return deserialize(bytes);
  };
  syncBuiltinESMExports();
}
