import * as fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { age, code, FILES, note } from "../support/aged";
import { Project } from "../support/project";

describe("what is known of the working tree", () => {
  test("the list of files is kept until a file comes or goes, or what is ignored changes", async () => {
    const project = Project.inGit({ "src/a.ts": "", ".gitignore": "*.log\n", "logs/only.log": "", "lone/old.ts": "" });
    fs.rmSync(project.path("lone/old.ts"));
    project.write({ "logs/.gitignore": ".gitignore\n" });
    fs.mkdirSync(project.path("src/empty/deeper"), { recursive: true });
    const { files } = await project.session();
    const listed = () => (files.refresh(), files.list());
    const after = (change) => {
      age(project);
      const before = (listed(), listed());
      change();
      const now = listed();
      return [now.filter((file) => !before.includes(file)), before.filter((file) => !now.includes(file))];
    };
    expect(after(() => project.write({ "src/empty/deeper/b.ts": "" }))).toEqual([["src/empty/deeper/b.ts"], []]);
    expect(after(() => project.write({ "logs/README": "" }))).toEqual([["logs/README"], []]);
    expect(after(() => fs.appendFileSync(project.path(".gitignore"), "b.ts\n"))).toEqual([
      [],
      ["src/empty/deeper/b.ts"],
    ]);
    expect(after(() => project.git("add", "-f", "logs/only.log"))).toEqual([["logs/only.log"], []]);
    expect(after(() => fs.rmSync(project.path("src/a.ts")))).toEqual([[], ["src/a.ts"]]);
    expect(after(() => project.write({ "lone/new.ts": "" }))).toEqual([["lone/new.ts"], []]);
    expect(after(() => fs.appendFileSync(project.path("logs/.gitignore"), "README\n"))).toEqual([[], ["logs/README"]]);
    const user = new Project(process.env.XDG_CONFIG_HOME);
    expect(after(() => user.write({ "git/ignore": "new.ts\n" }))).toEqual([[], ["lone/new.ts"]]);
  });

  test("an edit of git's exclude file is seen through a link", async () => {
    const project = Project.inGit().write({ "secret.ts": "" });
    const dotfiles = new Project().write({ exclude: "" });
    fs.rmSync(project.path(".git/info"), { recursive: true, force: true });
    fs.mkdirSync(project.path(".git/info"));
    fs.symlinkSync(dotfiles.path("exclude"), project.path(".git/info/exclude"));
    const { files } = await project.session();
    const listed = () => (files.refresh(), files.list());
    await setTimeout(150);
    expect((listed(), listed())).toContain("secret.ts");
    dotfiles.write({ exclude: "secret.ts\n" });
    expect(listed()).not.toContain("secret.ts");
  });

  test("a folder is followed when a file takes its name", async () => {
    const project = Project.inGit({ "build/a.ts": code("a") });
    await project.add("Builds are cached.", "--anchor", "build/");
    const session = await project.session();
    expect(session.perform("memoriesFor", { file: "build/a.ts" }).memories).toHaveLength(1);
    project.git("mv", "build", "tools");
    project.write({ build: "#!/bin/sh\n" });
    expect(session.perform("memoriesFor", { file: "tools/a.ts" }).memories).toHaveLength(1);
  });

  test("a glob whose files are all outside a sparse checkout is not missing", async () => {
    const project = Project.inGit({ "db/schema.sql": "", "src/a.ts": "" });
    await project.add("Migrations only add.", "--anchor", "*.sql");
    project.git("sparse-checkout", "set", "src", ".holdfast");
    expect([project.files("db"), (await project.run("check")).anchors]).toEqual([[], []]);
  });

  test("the search for stale anchors goes on where its time ran out, and sees a later edit", async () => {
    const project = Project.inGit(Object.fromEntries(FILES.map((file) => [file, code(file)])));
    const session = await project.session();
    for (const file of FILES) session.perform("addMemory", note(file, { anchors: [`${file}:2`] }));
    const stale = () => session.perform("listReview", { quick: true }).items.filter(({ kind }) => kind === "stale");
    session.perform("findStale", {});
    project.write({ [FILES[3]]: code(FILES[3]).replace(", 2)", ", 20)") });
    const step = () => session.perform("findStale", { milliseconds: 0 }).remaining;
    expect([step(), stale()]).toEqual([FILES.length - 1, []]);
    expect(FILES.slice(1).map(step).at(-1)).toBe(0);
    expect(stale()).toMatchObject([{ subject: FILES[3] }]);
  });

  test("a write names the author, the branch and the commit as they are now", async () => {
    const project = Project.inGit();
    const session = await project.session();
    const provenance = (content) => session.perform("addMemory", note(content)).memory.provenance;
    for (const [change, expected] of [
      [() => project.identify("Bo"), () => ({ author: "Bo" })],
      [() => project.git("checkout", "-qb", "side"), () => ({ branch: "side" })],
      [() => project.commit(), () => ({ commit: project.git("rev-parse", "HEAD") })],
    ]) {
      age(project);
      provenance(`Before ${change}.`);
      change();
      expect(provenance(`After ${change}.`)).toMatchObject(expected());
    }
  });
});
