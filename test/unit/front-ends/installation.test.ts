import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { Project, temporaryFolder } from "../support/project";

const npm = (cwd, command) => execSync(`npm ${command}`, { cwd, stdio: "pipe" });

test("the CLI works when installed globally from a git URL, and from a packed tarball", { timeout: 600_000 }, () => {
  // A copy, because packing builds, and other tests are running the checkout's own build.
  const source = new Project();
  const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    encoding: "utf8",
  });
  for (const file of listed.split("\0").filter(existsSync)) cpSync(file, source.path(file));
  // Installing the linters and the test tools too would take minutes, so the copy depends on what the build uses.
  const manifest = JSON.parse(source.read("package.json"));
  const bundled = readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8").split("\n");
  const needed = Object.entries(manifest.devDependencies).filter(
    ([name]) => name === "esbuild" || bundled.includes(name),
  );
  source.write({ "package.json": JSON.stringify({ ...manifest, devDependencies: Object.fromEntries(needed) }) });
  source.git("init", "-q");
  source.identify("Ada").commit();
  const url = `git+${pathToFileURL(source.root)}`;
  const packed = temporaryFolder();
  symlinkSync(resolve("node_modules"), source.path("node_modules"), "junction");
  npm(source.root, `pack --pack-destination "${packed}"`);

  for (const spec of [url, join(packed, readdirSync(packed)[0])]) {
    const user = new Project();
    npm(user.root, `install --global --install-links --prefix "${user.root}" --prefer-offline --no-audit "${spec}"`);
    const holdfast = (command) =>
      execSync(`"${user.path("bin/holdfast")}" ${command}`, { cwd: user.root, encoding: "utf8" });
    holdfast("add Installed. --type gotcha");
    expect(holdfast("context")).toContain("Installed.");
  }
});
