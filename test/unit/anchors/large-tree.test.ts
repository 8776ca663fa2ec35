// What an open process may skip in a large tree, and what it must still see.
import { rmSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { age, code, note } from "../support/aged";
import { Project } from "../support/project";

const fileOf = (number) => `src/part${String(Math.floor(number / 10)).padStart(2, "0")}/file${number}.ts`;

async function warm() {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const files = Array.from({ length: 400 }, (_, number) => [fileOf(number), code(fileOf(number))]);
  const project = Project.inGit({ ".gitignore": "*.local.ts\n", ...Object.fromEntries(files) });
  const session = await project.session();
  let written = 0;
  const snapshotOf = (anchor) => {
    const { id } = session.perform("addMemory", note(`Note n${written++}.`, { anchors: [anchor] })).memory;
    return session.store.ports.memories.get(id).anchors[0].snapshot;
  };
  snapshotOf(fileOf(1));
  age(project);
  snapshotOf(fileOf(2));
  return { project, session, snapshotOf };
}

describe("a write in a process that is open", () => {
  test("asks git for no list when files have come and gone, unless a new one matters", async () => {
    const { project, session, snapshotOf } = await warm();
    const listed = vi.spyOn(session.git, "listFiles");
    project.write({ "src/new.ts": code("new") });
    rmSync(project.path(fileOf(399)));
    expect(snapshotOf(fileOf(3))).toHaveProperty("sketch");
    expect(listed).not.toHaveBeenCalled();

    project.write({ "src/part30/copy.ts": code(fileOf(4)), "src/secret.local.ts": code(fileOf(4)) });
    expect(snapshotOf(fileOf(4)).elsewhere).toEqual(["src/part30/copy.ts"]);
  });

  test("sees that another folder has gained the file by which a folder is known", async () => {
    const { project, snapshotOf } = await warm();
    project.write({ "src/part30/file0.ts": code(fileOf(0)) });
    expect(snapshotOf("src/part00/").elsewhere).toEqual(["src/part30/"]);
  });

  test.each([
    ["a new rule file ignores", { "src/part00/.gitignore": "draft.ts\n" }],
    ["an edited rule file ignores", { ".gitignore": "draft.ts\n" }],
  ])("does not quote a file that %s", async (_, rules) => {
    const { project, snapshotOf } = await warm();
    project.write({ "src/part00/draft.ts": code("draft") });
    age(project);
    expect(snapshotOf("src/part00/draft.ts:1-2")).toHaveProperty("code");
    project.write(rules);
    expect(snapshotOf("src/part00/draft.ts:1-2")).not.toHaveProperty("code");
  });

  test("sees code pasted into a near file after seconds, and into a far one after a minute", async () => {
    const { project, snapshotOf } = await warm();
    project.write({ [fileOf(20)]: code(fileOf(5)), [fileOf(398)]: code(fileOf(5)) });
    vi.advanceTimersByTime(6000);
    expect(snapshotOf(`${fileOf(5)}:1-3`).elsewhere).toEqual([fileOf(20)]);
    vi.advanceTimersByTime(60_000);
    expect(snapshotOf(`${fileOf(5)}:1-3`).elsewhere).toEqual([fileOf(20), fileOf(398)]);
  });
});
