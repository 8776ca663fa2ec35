import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { Project, temporaryFolder } from "../support/project";

const npm = (cwd, command) => execSync(`npm ${command}`, { cwd, stdio: "pipe" });

test("the CLI works when installed from a git URL, and from a packed tarball", { timeout: 600_000 }, () => {
  // A copy, because packing builds, and other tests are running the checkout's own build.
  const source = new Project();
  const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    encoding: "utf8",
  });
  for (const file of listed.split("\0").filter(existsSync)) cpSync(file, source.path(file));
  source.git("init", "-q");
  source.identify("Ada").commit();
  const url = `git+${pathToFileURL(source.root)}`;
  const packed = temporaryFolder();
  npm(packed, `pack --prefer-offline "${url}"`);

  for (const spec of [url, join(packed, readdirSync(packed)[0])]) {
    const user = new Project().write({ "package.json": "{}" });
    npm(user.root, `install --prefer-offline "${spec}"`);
    const holdfast = (command) =>
      execSync(`"${user.path("node_modules/.bin/holdfast")}" ${command}`, { cwd: user.root, encoding: "utf8" });
    holdfast("add Installed. --type gotcha");
    expect(holdfast("context")).toContain("Installed.");
  }
});
