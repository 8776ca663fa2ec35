// What git does to the change files costs what it changed.
import { rmSync, utimesSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { note } from "../support/aged";
import { Project, temporaryFolder } from "../support/project";

const IMAGE = ".holdfast/local/memory.db";

async function opened(project) {
  const session = await project.session();
  const contents = session.perform("listMemories", {}).memories.map(({ content }) => content);
  session.save();
  return { contents: contents.sort(), parsed: session.store.filesRead };
}

test("a change file that was only written again is not folded again", async () => {
  const project = Project.inGit();
  for (const content of ["One.", "Two."]) await project.add(content);
  const [one, two] = ["One.", "Two."].map((text) => project.filesHolding(text, ".holdfast/journal")[0]);
  utimesSync(project.path(one), 1, 1);
  project.write({ [two]: project.read(two).replace("Two.", "Owt.") });
  expect(await opened(project)).toEqual({ contents: ["One.", "Owt."], parsed: 1 });
});

test("a new worktree starts from the main one's database, and answers as a rebuilt one does", async () => {
  const project = Project.inGit({ "AGENTS.md": "- Always wrap errors with their cause.\n" });
  await project.run("import");
  await project.add("Common.");
  await project.add("Mine.", "--private");
  project.commit();
  project.git("checkout", "-qb", "side");
  await project.add("Only on the side.");
  project.commit();
  project.git("checkout", "-q", "main");
  await project.add("Only on main.");
  project.write({ "AGENTS.md": "- Never log a whole request.\n" });
  expect(await project.listed()).toContain("Never log a whole request.");

  const worktree = new Project(temporaryFolder());
  project.git("worktree", "add", "-q", worktree.root, "side");
  const contents = ["Always wrap errors with their cause.", "Common.", "Mine.", "Only on the side."];
  expect(await opened(worktree)).toEqual({ contents, parsed: 1 });

  rmSync(project.path(IMAGE));
  expect(await opened(worktree)).toEqual({ contents, parsed: 0 });
  rmSync(worktree.path(IMAGE));
  project.write({ [IMAGE]: "Not a database." });
  expect(await opened(worktree)).toEqual({ contents, parsed: 4 });
});

test("forgetting cleans a worktree whose branch never had the memory", async () => {
  const project = Project.inGit();
  await project.add("Common.");
  project.commit();
  const { id } = await project.add("Customer zebraquux pays late.");
  const worktree = new Project(temporaryFolder());
  project.git("worktree", "add", "-qb", "side", worktree.root);
  const server = await worktree.session();
  server.perform("listMemories", {});
  server.save();
  expect(worktree.filesHolding("zebraquux")).toEqual([IMAGE]);

  await project.run("forget", "--yes", id);
  server.save();
  expect(worktree.filesHolding("zebraquux")).toEqual([]);
  expect([await opened(project), await opened(worktree)]).toEqual(Array(2).fill({ contents: ["Common."], parsed: 0 }));
});

test("a server in a new worktree reads a change file that its branch has edited, among many", async () => {
  const project = Project.inGit();
  const session = await project.session();
  for (let number = 0; number < 260; number++) session.perform("addMemory", note(`Port n${number}.`));
  project.commit();
  const worktree = new Project(temporaryFolder());
  project.git("worktree", "add", "-qb", "side", worktree.root);
  const [edited, gone] = ["n7.", "n8."].map((text) => worktree.filesHolding(text, ".holdfast/journal")[0]);
  worktree.write({ [edited]: worktree.read(edited).replace("n7.", "mended.") });
  rmSync(worktree.path(gone));
  await setTimeout(150);
  session.save();
  const server = await worktree.session({ quickStart: true });
  expect(server.perform("searchMemories", { query: "mended" }).total).toBe(1);
});
