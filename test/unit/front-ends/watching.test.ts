import { EventEmitter, once } from "node:events";
import { renameSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { placesForMemories } from "../../../src/host/git/locate";
import { WorkerClient } from "../../../src/host/worker/client";
import { Project } from "../support/project";

function openInWorker(project) {
  const events = new EventEmitter();
  const emit = (name) => (value) => events.emit(name, value);
  const client = new WorkerClient(resolve("dist/worker.js"), {
    changed: emit("changed"),
    log: emit("log"),
    warn: emit("log"),
  });
  onTestFinished(() => client.stop());
  const list = () => client.send(project.root, true, { kind: "perform", name: "listMemories", input: {}, unsaved: [] });
  return { events, list };
}

test("changes are announced again after the workspace has been away", async () => {
  const parent = new Project().write({ "app/a.ts": "" });
  const project = parent.at("app");
  await project.add("First.");
  const { events, list } = openInWorker(project);
  await list();
  renameSync(project.root, parent.path("away"));
  await parent.at("away").add("Second.");
  expect((await once(events, "log"))[0]).toContain("moved or deleted");
  renameSync(parent.path("away"), project.root);
  expect(await once(events, "changed")).toEqual([project.root]);
});

test.each(["journal", "../outside"])("a journal that is a link to %s is not watched", async (target) => {
  const project = Project.inGit({ ".holdfast/.keep": "", "outside/2026-01/a": "" });
  symlinkSync(target, project.path(".holdfast/journal"));
  expect((await project.session()).watchedFolders().filter((path) => path.includes(".holdfast/journal"))).toEqual([]);
  expect((await openInWorker(project).list()).memories).toEqual([]);
});

test("an open subfolder's first memories are looked for up to the repository's top, and in its personal folder", () => {
  const project = Project.inGit({ "app/a.ts": "" });
  expect(placesForMemories(project.path("app"))).toEqual([
    project.path("app/.holdfast"),
    project.path(".holdfast"),
    expect.stringContaining(project.path(".git/holdfast")),
  ]);
});
