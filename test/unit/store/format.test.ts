import { cpSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { formatAnchor } from "../../../src/core/model/anchors/anchor";
import { OPERATION_NAMES } from "../../../src/core/model/changes/change";
import { Project } from "../support/project";

// test/fixtures/format-1 is a journal as version 0.1 wrote it. Never edit it: every later version must open it.

/** January has memories and modules. February adds links, proposals and work. */
function sample(leftOut = /^$/) {
  // In time the samples would come up in Review as long unverified.
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2026-03-01"), shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const project = Project.inGit();
  cpSync("test/fixtures/format-1", project.root, { recursive: true, filter: (path) => !leftOut.test(path) });
  cpSync(project.path("personal"), project.path(".git/holdfast"), { recursive: true });
  return project;
}

test("a format 1 journal opens whole", async () => {
  const project = sample(/2026-02$/);
  expect((await project.run("doctor")).problems).toEqual([]);
  const memories = (await project.run("list", "--include-superseded")).memories.toReversed();
  expect(memories.map(({ status, content }) => `${status}: ${content}`)).toEqual([
    "candidate: Größe zählt: 大きさ。",
    "active: Totals are rounded once, after summing.\nNever per line.",
    "deprecated: Sessions live in Redis.",
    "active: Sessions live in Valkey.",
    "deprecated: Indent with tabs.",
    "active: Deleted, then restored.",
    "active: Renewed after it expired.",
    "deprecated: Deploy on Mondays.",
    "active: Deploy on Fridays.",
    "active: A private note.",
  ]);

  const [imported, full, redis, valkey] = memories;
  expect(imported).toMatchObject({ createdAt: "2025-05-05T05:05:05.000Z", provenance: { file: "notes.jsonl" } });
  expect(full).toMatchObject({
    title: "Rounding",
    priority: "important",
    confidence: 0.8,
    namespace: "practices",
    tags: ["money"],
    ttl: { maxAgeDays: 36500, maxIdleDays: 36500 },
    provenance: { author: "Sample Developer", branch: "main" },
  });
  expect(full.metadata).toEqual({ ticket: "PAY-7", level: 3, audited: true });
  expect(full.anchors.map(formatAnchor)).toEqual(["src/", "*.sql", "!legacy/**", "src/a.ts:4-5", "src/a.ts#total"]);
  expect(redis.supersededBy).toBe(valkey.id);
  expect(memories[6].lastVerified).toMatch(/^2026-/);
  expect(memories.at(-1).private).toBe(true);

  const selectors = {
    file_patterns: ["src/**"],
    workflow_stages: ["IMPLEMENT"],
    memory_types: ["constraint"],
    min_confidence: 0.7,
  };
  expect((await project.run("module", "list")).modules).toMatchObject([
    { name: "Money", priority: 2, selectors, pins: [full.id] },
  ]);
  expect((await project.run("review")).items).toMatchObject([
    { kind: "concurrent-edit", choices: [{ label: "important" }, { label: "critical" }] },
  ]);
  expect((await project.run("restore")).restorable).toMatchObject([{ summary: "Deleted for good." }]);
});

test("its links, proposals and work open whole", async () => {
  const project = sample();
  expect((await project.run("doctor")).problems).toEqual([]);
  expect((await project.run("workspace")).workspace).toEqual({ name: "Shop", description: "An online shop." });
  expect((await project.run("task", "list", "--all")).tasks).toMatchObject([
    { title: "Refunds", stage: "IMPLEMENT", priority: "important", files: ["src/a.ts", "src/"], drafts: 1 },
    { title: "Receipts", drafts: 0 },
    { title: "An agent's idea", drafts: 1, private: false },
    { title: "A private errand", private: true },
    { title: "Ledger", status: "done" },
  ]);
  const { within, dependencies, activity } = await project.run("task", "show", "Refunds");
  expect([...within, ...dependencies]).toMatchObject([
    { title: "Beta", requirements: "Refunds work.", targetDate: "2026-03-31" },
    { title: "Payments", overview: "Ports and adapters.", techStack: ["Node", "Postgres"] },
    { title: "Ledger" },
  ]);
  expect(activity.map(({ event, agent, text, content }) => [event, agent, text ?? content].join("|"))).toEqual([
    "create||",
    "plan|robot|Reverse the charge.",
    "advance|robot|",
    "return||Mind the fee.",
    "advance|robot|",
    "approve||Go on.",
    "memory||Events leave through an outbox.",
    expect.stringMatching(/^memory.*The bank rounds half up\.$/),
    "note|robot|Still a draft.",
  ]);
  expect((await project.run("pattern", "list")).memories).toMatchObject([
    { title: "Outbox", category: "Messaging", projectName: "Payments" },
  ]);
  const { items } = await project.run("review");
  expect(items.map(({ kind }) => kind).sort()).toEqual(["concurrent-edit", "conflict", "proposal", "proposal", "task"]);
  const again = await project.run("add", "Turn the linter off.", "--type", "gotcha", "--agent", "robot");
  expect(again.proposal.state).toBe("rejected");
});

test("every operation, and each kind of link, has a sample", () => {
  const fixture = new Project("test/fixtures/format-1");
  const operations = [...fixture.files(".holdfast/journal"), ...fixture.files("personal/journal")].flatMap(
    (name) => JSON.parse(fixture.read(name)).operations,
  );
  expect(new Set(operations.map(({ op }) => op))).toEqual(OPERATION_NAMES);
  const links = operations.flatMap(({ add }) => add?.links ?? []);
  expect(new Set(links.map(({ kind }) => kind))).toEqual(new Set(["conflicts", "compatible"]));
});

test("unknown fields are ignored, and kept when a file is rewritten", async () => {
  const project = new Project();
  await project.importLines(["Stays.", "Goes."].map((content) => ({ type: "gotcha", content })));
  const [file] = project.files(".holdfast/journal");
  const [change] = project.changes();
  change.signature = "later";
  change.operations[0].set.mood = "later";
  project.write({ [file]: JSON.stringify(change) });
  expect(await project.listed()).toEqual(["Goes.", "Stays."]);
  await project.run("forget", "--yes", change.operations[1].id);
  expect(JSON.parse(project.read(file))).toMatchObject({
    signature: "later",
    operations: [{ set: { mood: "later" } }, { op: "memory.redacted" }],
  });
});
