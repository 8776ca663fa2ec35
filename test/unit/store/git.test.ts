import { chmodSync, existsSync, readFileSync, renameSync, utimesSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../support/agent";
import { Project, temporaryFolder } from "../support/project";

const code = (name) => Array.from({ length: 9 }, (_, n) => `export const ${name}${n} = "${name} ${n}";\n`).join("");

function setVariable(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("a sparse clone says why it has no memories, and a file outside its cone is not missing", async () => {
  const project = Project.inGit({ "src/a.ts": code("a"), "lib/b.ts": code("b") });
  for (const anchor of ["lib/b.ts:2", "lib/b.ts", "lib/", "lib/*.ts"])
    await project.add(`On ${anchor}.`, "--anchor", anchor);
  project.commit();
  const sparse = project.clone("Bo", "--sparse");
  sparse.git("sparse-checkout", "set", "src");
  expect((await sparse.raw("for", "src/a.ts")).error).toContain("git sparse-checkout add .holdfast");
  expect((await sparse.run("doctor")).problems).toMatchObject([{ kind: "sparse" }]);
  expect((await (await connect(sparse.root)).call("get_context")).text).toContain("sparse checkout");
  sparse.git("sparse-checkout", "add", ".holdfast");
  expect([(await sparse.listed()).length, (await sparse.run("check")).anchors]).toEqual([4, []]);
});

test("a session whose workspace was moved says so", async () => {
  const project = Project.inGit({ "app/a.ts": "" });
  const session = await project.at("app").session();
  session.perform("addMemory", { type: "gotcha", content: "Here." });
  renameSync(project.path("app"), project.path("moved"));
  expect(() => session.perform("listMemories", {})).toThrow("has been moved or deleted");
  expect(existsSync(project.path("app"))).toBe(false);
});

test("a file in another worktree gets the memories of that branch, whose ids then resolve", async () => {
  const project = Project.inGit({ "a.ts": code("a") });
  const other = new Project(`${temporaryFolder()}/tree`);
  project.git("worktree", "add", "-q", other.root);
  await project.add("On main.", "--anchor", "a.ts");
  const { id } = await other.add("On the branch.", "--anchor", "a.ts");
  expect(await project.applying(other.path("a.ts"))).toEqual(["On the branch."]);
  const session = await project.session();
  expect(session.perform("assemblePack", { files: [other.path("a.ts")] }).included).toMatchObject([{ id }]);
  expect(session.perform("explainMemory", { id }).memory.content).toBe("On the branch.");
});

test("settings and variables that change git's output change nothing, and the index is not written", async () => {
  const project = Project.inGit({ "pk/ä.ts": code("a"), "pk/b.ts": code("b"), "pk/.holdfast/.keep": "" });
  const workspace = project.at("pk");
  await workspace.add("On a.", "--anchor", "ä.ts");
  await workspace.add("On b.", "--anchor", "b.ts");
  const base = project.commit();
  project.git("mv", "pk/ä.ts", "pk/c.ts");
  project.commit();
  // Only history can tell where the file went once it is rewritten.
  project.write({ "pk/c.ts": code("z") }).commit();
  const settings = {
    "log.showSignature": "true",
    "log.follow": "true",
    "color.ui": "always",
    "diff.renames": "false",
    "diff.noprefix": "true",
    "i18n.logOutputEncoding": "UTF-16",
  };
  for (const setting of Object.entries(settings)) project.git("config", ...setting);
  utimesSync(project.path("pk/b.ts"), 1, 1);
  const index = readFileSync(project.path(".git/index"));
  setVariable("GIT_DIR", project.path(".git"));
  const { anchors, memories } = await workspace.run("check", "--since", base);
  expect([anchors, memories]).toMatchObject([[{ path: "c.ts", state: "moved" }], [{ content: "On a." }]]);
  expect((await workspace.session()).perform("workingDiff", {}).total).toBe(0);
  expect(readFileSync(project.path(".git/index"))).toEqual(index);
});

test("git is not run outside a repository, nor from a workspace's own folder", async () => {
  const fake = { git: '#!/bin/sh\ntouch "$0.ran"\n' };
  const [plain, repository] = [new Project().write(fake), Project.inGit(fake)];
  for (const project of [plain, repository]) chmodSync(project.path("git"), 0o755);
  const { PATH } = process.env;
  plain.write({ config: '[user]\n\tname = "Ada L"\n' });
  setVariable("GIT_CONFIG_GLOBAL", plain.path("config"));
  setVariable("PATH", plain.root + delimiter + PATH);
  expect((await plain.add("Here.", "--anchor", "git")).provenance.author).toBe("Ada L");
  await plain.run("check");
  setVariable("PATH", `.${delimiter}${PATH}`);
  expect((await repository.add("Here.", "--anchor", "git")).provenance.branch).toBe("main");
  expect([plain, repository].map((project) => existsSync(project.path("git.ran")))).toEqual([false, false]);
});
