import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

test("npm start serves an editor on a copy of the sample, and removes the copy when it is stopped", async () => {
  // Not through npm, which would build again while other tests use the build.
  const child = spawn(process.execPath, ["--import", "tsx", "scripts/start.ts"], {
    env: { ...process.env, HOLDFAST_EDITOR: "code-server" },
  });
  onTestFinished(() => void child.kill());
  let output = "";
  child.stdout.on("data", (text) => (output += text));
  await expect.poll(() => output, { timeout: 100_000 }).toContain("in a browser");
  const [, folder, address] = /is in (.+) until[^]*Open (\S+)/.exec(output);
  expect([existsSync(join(folder, "AGENTS.md")), (await fetch(address)).status]).toEqual([true, 200]);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([0, null]);
  await expect.poll(() => existsSync(folder)).toBe(false);
});
