import { expect, test } from "vitest";
import { Project } from "../support/project";

const SECRET = "The door code is in the blue folder.";

test("when git refuses the repository, nothing that it may ignore is shared, and its error is named", async () => {
  const project = Project.inGit({ ".gitignore": "notes/\n" }).write({
    "notes/AGENTS.md": "- Never mention the merger to anyone.\n",
    "notes/plan.ts": "// WARNING: never tell the vendor because it breaks the deal.\nexport const mergerPartner = 1;\n",
  });
  // Git refuses this as it does another user's repository, which a test cannot make without being root.
  project.git("config", "core.repositoryFormatVersion", "99");
  for (const command of [["import"], ["import", "notes"], ["extract"]])
    expect(await project.refusal(...command)).toMatch(/Git failed.*version/);
  expect(await project.refusal("check", "--since", "main")).toMatch(/version/);
  expect((await project.run("import", "notes/AGENTS.md")).imported).toBe(1);
  await project.add("Mind this.", "--anchor", "notes/plan.ts:2");
  expect(project.filesHolding("merger", ".holdfast/journal")).toEqual([]);
  expect(await project.refusal("export", "--private", "--out", "all.jsonl")).toContain("could be committed");
  expect((await project.run("doctor")).problems).toMatchObject([
    { kind: "git", message: expect.stringMatching(/version/) },
  ]);
});

test("forget takes the text out of every export, also an ignored one or one in another place", async () => {
  const project = Project.inGit({ ".gitignore": ".cursor/\n" });
  const { id } = await project.add(SECRET, "--anchor", "src/**");
  await project.add("This one stays.");
  for (const format of ["cursor", "claude", "copilot", "cline", "markdown"])
    await project.run("export", "--format", format);
  await project.run("export", "--format", "markdown", "--out", "docs/memories.md");
  await project.run("delete", id);
  expect((await project.run("forget", "--yes", id)).exports).toHaveLength(6);
  expect(project.filesHolding("blue folder")).toEqual([]);
  expect(project.read("docs/memories.md")).toContain("This one stays.");
});

test.each(["--ours", "--theirs"])("a memory stays forgotten when a merge conflict is settled with %s", async (side) => {
  const project = Project.inGit();
  const { id } = await project.add(SECRET);
  const [file] = project.files(".holdfast/journal");
  const format = () => project.write({ [file]: JSON.stringify(JSON.parse(project.read(file)), null, 4) });
  await expect(project.diverge(() => project.run("forget", "--yes", id), format)).rejects.toThrow();
  project.git("checkout", side, "--", file);
  project.commit();
  const clone = project.clone();
  expect((await clone.run("list", "--include-superseded")).memories).toEqual([]);
  expect(clone.filesHolding("blue folder", ".holdfast/local")).toEqual([]);
  expect((await clone.run("doctor")).problems).toMatchObject(side === "--ours" ? [] : [{ kind: "unredacted" }]);
});
