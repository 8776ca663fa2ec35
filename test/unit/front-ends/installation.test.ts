import { execFileSync, execSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { codeBlocks } from "../support/manual";
import { Project, temporaryFolder } from "../support/project";

const npm = (cwd, command) => execSync(`npm ${command}`, { cwd, stdio: "pipe" });

test(
  "the CLI works when installed from a git URL or a tarball, and in the documented Actions job",
  { timeout: 600_000 },
  async () => {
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

    const [tarball] = readdirSync(packed);
    for (const spec of [url, join(packed, tarball)]) {
      const user = new Project();
      npm(user.root, `install --global --install-links --prefix "${user.root}" --prefer-offline --no-audit "${spec}"`);
      const holdfast = (command) =>
        execSync(`"${user.path("bin/holdfast")}" ${command}`, { cwd: user.root, encoding: "utf8" });
      holdfast("add Installed. --type gotcha");
      expect(holdfast("context")).toContain("Installed.");
    }

    const team = Project.inGit({ [`tools/${tarball}`]: readFileSync(join(packed, tarball)), "a.ts": "" });
    await team.add("Log through the logger.", "--forbid", "console.log($$$)");
    team.commit();
    const [clone, machine] = [team.clone(), new Project()];
    const job = parse(codeBlocks("docs/guards.md", "yaml")[0]).jobs.check;
    const env = {
      ...{
        HOME: machine.root,
        PATH: machine.path("bin") + delimiter + process.env.PATH,
        npm_config_prefix: machine.root,
      },
      ...{ GITHUB_BASE_REF: "main", GITHUB_STEP_SUMMARY: machine.path("summary.md") },
    };
    const runJob = () =>
      job.steps.flatMap(({ run }) =>
        run ? spawnSync("bash", ["-ec", run], { cwd: clone.root, env, encoding: "utf8" }) : [],
      );
    expect(runJob().map(({ status }) => status)).toEqual([0, 0, 0]);
    clone.write({ "a.ts": "console.log(1);\n" }).commit();
    const steps = runJob();
    expect(steps.map(({ status }) => status)).toEqual([0, 1, 1]);
    expect([steps[1].stdout, machine.read("summary.md")]).toEqual([
      expect.stringContaining("::error file=a.ts,line=1"),
      expect.stringContaining("1 new violation"),
    ]);
  },
);
