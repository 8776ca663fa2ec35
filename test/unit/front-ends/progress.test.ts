import { resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Cancelled } from "../../../src/core/base/errors";
import { WorkerClient } from "../../../src/host/worker/client";
import { Project } from "../support/project";

const jsonl = (amount) => ({
  files: [
    {
      path: "many.jsonl",
      text: Array.from({ length: amount }, (_, n) => JSON.stringify({ type: "learning", content: `Fact ${n}.` })).join(
        "\n",
      ),
    },
  ],
});

/** An observer that cancels once it has heard of a step. */
function cancellingAt(isFarEnough) {
  const steps = [];
  return {
    report: (step, done, total) => void steps.push({ step, done, total }),
    isCancelled: () => steps.length > 0 && isFarEnough(steps.at(-1)),
  };
}

test.each([
  ["importJsonl", jsonl(3)],
  ["importRules", {}],
  ["exportMemories", { format: "cursor" }],
  ["check", {}],
  ["consolidate", {}],
])("%s is cancelled, and writes nothing", async (name, input) => {
  const project = Project.inGit({ "AGENTS.md": "- Never push to main.\n", "src/AGENTS.md": "- Always use tabs.\n" });
  for (const content of ["Owls lock tables.", "Bees drop packets."]) await project.add(content);
  const [session, before] = [await project.session(), project.changes()];
  expect(() =>
    session.perform(
      name,
      input,
      undefined,
      cancellingAt(() => true),
    ),
  ).toThrow(Cancelled);
  expect(project.changes()).toEqual(before);
  expect(session.perform("listMemories", {}).memories).toHaveLength(2);
});

test("forgetting is cancelled before it touches a thread, and finished once it has", async () => {
  const project = Project.inGit();
  await project.add("Owls lock tables.");
  const session = await project.session();
  const ids = session.perform("listMemories", {}).memories.map(({ id }) => id);
  session.perform("saveCheckpoint", { goal: "Owls lock tables." });
  const isInThread = () => session.perform("listThreads", {}).threads[0].goal.includes("Owls");
  const forgetting = (observer) => session.perform("forgetMemories", { ids }, undefined, observer);

  expect(() => forgetting(cancellingAt(({ done, total }) => done === total - 1))).toThrow(Cancelled);
  expect([isInThread(), session.store.ports.memories.count({})]).toEqual([true, 1]);
  forgetting({ report: () => undefined, isCancelled: () => !isInThread() });
  expect([isInThread(), session.store.ports.memories.count({})]).toEqual([false, 0]);
});

test("a cancel just before the first write stops it, and one after that stops nothing", async () => {
  const project = Project.inGit();
  const session = await project.session();
  const importing = (at) =>
    session.perform(
      "importJsonl",
      jsonl(1200),
      undefined,
      cancellingAt(({ step, done }) => step === "writing" && done >= at),
    );
  // The first change is written when the 1,001st memory does not fit in it.
  expect(() => importing(1000)).toThrow(Cancelled);
  expect(project.files(".holdfast/journal")).toEqual([]);
  expect(importing(1001).imported).toBe(1200);
  expect(session.store.ports.memories.count({})).toBe(1200);
});

test("progress and a cancel cross to the store thread, which goes on answering", async () => {
  const project = Project.inGit();
  const ignore = () => undefined;
  const client = new WorkerClient(resolve("dist/worker.js"), { changed: ignore, log: ignore, warn: ignore });
  onTestFinished(() => client.stop());
  const perform = (name, input, following) =>
    client.send(project.root, true, { kind: "perform", name, input, unsaved: [] }, following);

  const heard = [];
  await perform("importJsonl", jsonl(2), { signal: new AbortController().signal, report: (each) => heard.push(each) });
  expect(heard[0]).toMatchObject({ step: "reading memories", done: 0, total: 2 });

  const cancel = new AbortController();
  const importing = perform("importJsonl", jsonl(20_000), { signal: cancel.signal, report: ignore });
  cancel.abort();
  await expect(importing).rejects.toThrow(Cancelled);
  expect((await perform("listMemories", {})).memories).toHaveLength(2);
});

test("after a change, idle work lets other requests pass, and does not reopen a closed store", async () => {
  const project = Project.inGit();
  const ignore = () => undefined;
  const client = new WorkerClient(resolve("dist/worker.js"), { changed: ignore, log: ignore, warn: ignore });
  onTestFinished(() => client.stop());
  const answered = [];
  const perform = (name, input = {}) =>
    client.send(project.root, true, { kind: "perform", name, input, unsaved: [] }).then(() => answered.push(name));
  const add = (content) => perform("addMemory", { type: "gotcha", content });

  await Promise.all([add("First."), perform("consolidate"), perform("viewFile")]);
  expect(answered).toEqual(["addMemory", "viewFile", "consolidate"]);

  const requests = [add("Second."), perform("findStale"), client.send(project.root, true, { kind: "close" })];
  expect((await Promise.allSettled(requests))[1].reason).toBeInstanceOf(Cancelled);
});
