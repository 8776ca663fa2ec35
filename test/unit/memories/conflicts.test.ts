import { describe, expect, test } from "vitest";
import { mayOverlap } from "../../../src/core/analysis/conflicts/scope";
import { Project } from "../support/project";
import { connect } from "../support/agent";

const adding = (project, content, ...options) => project.run("add", content, "--type", "decision", ...options);

describe("a new memory", () => {
  test.each([
    ["Build with Java 17.", "Java 21 is what we build with.", /both set the Java version: 17 and 21/],
    ["Thumbnails expire after 2 hours.", "Thumbnails expire after thirty minutes.", /\[2 hours → thirty minutes]/],
    ["Exports must include archived rows.", "Exports must not include archived rows.", /must \[\+not] include/],
    ["Retries are enabled for uploads.", "Retries are disabled for uploads.", /\[enabled → disabled]/],
    ["Events go through Kafka.", "Events go through RabbitMQ.", /Kafka → RabbitMQ/],
    ["Charts are drawn with Plotwise.", "Charts are drawn with Graphly.", /\[Plotwise → Graphly]/],
    ["Use Python 3.1 for scripts.", "Use Python 3.10 for scripts.", /3.1 → 3.10/],
    ["The clock offset is -5 seconds.", "The clock offset is 5 seconds.", /-5 → 5/],
    ["The codec is written in C++.", "The codec is written in C#.", /Cpp → Csharp/],
    [
      "Order exports are sent as links instead of attachments.",
      "Order exports are sent as attachments.",
      /turns down attachments/,
    ],
    ["每个用户限购2件。", "每个用户限购5件。", /2 → 5/],
    ["Compress archives before encrypting them.", "Compress archives after encrypting them.", /before → after/],
    ["The alarm shall be shown in red.", "The alarm shall be shown in blue.", /shown in \[red → blue]/],
    ["When two updates clash, the first one wins.", "When two updates clash, the last one wins.", /first → last/],
    [
      "When the link drops, the agent shall reconnect.",
      "When the link drops, the agent shall exit.",
      /reconnect → exit/,
    ],
    ["The gateway shall accept batches.", "The gateway shall accept up to ten batches.", /\+up to ten/],
    ["Keep the bundle size < 200 kB.", "Keep the bundle size > 200 kB.", /< → >/],
    ["✅ Use default exports.", "❌ Use default exports.", /✅ → ❌/],
    ["Cache avatars, but do not cache invoices.", "Do not cache avatars, but cache invoices.", /differ in/],
    ["Never log passwords and never log emails.", "Log passwords and log emails.", /differ in/],
    ["Indentation - use tabs.", "Indentation - use spaces.", /tabs → spaces/],
    ["Support Safari since version 14.", "Support Safari since version 17.", /14 → 17/],
    ["Tax is rounded on the total, not per line.", "Tax is rounded per line, not on the total.", /differ in/],
  ])("contradicts: %s / %s", async (old, fresh, reason) => {
    const project = new Project();
    const { id } = await project.add(old);
    expect(await adding(project, fresh, "--dry-run")).toMatchObject({
      conflicts: [{ id, reason: expect.stringMatching(reason) }],
      similar: [],
    });
  });

  test.each([
    ["Thumbnails expire after 2 hours.", "Thumbnails expire after 120 minutes.", true],
    ["Compress archives before encrypting them.", "Encrypt archives after compressing them.", true],
    ["Image uploads time out after 30 seconds.", "Video uploads time out after 90 seconds.", undefined],
    ["Exports must not include archived rows.", "Exports must not include drafts.", undefined],
    ["Use Node 22.", "Use Node 22.4.0.", undefined],
    ["We chose Option 2 for the cache.", "We chose Option 1 for the logo.", undefined],
    ["The login bug is in ticket 1234.", "The login bug is in ticket 1290.", undefined],
    ["The alarm shall be shown in red.", "The warning shall be shown in blue.", false],
    ["When it is late, the row is shown in red.", "When it is paid, the row is shown in green.", false],
    ["The editor shall let users create a route.", "The editor shall let users delete a route.", false],
    ["We run Postgres 16 in production.", "We run Redis 7 in production.", false],
    ["The alarm shall be shown in red.", "Note: alarms must always be shown in red, because of the standard.", true],
    ["Implement proper error boundaries.", "Implement error boundaries.", true],
    ["Django › Testing:\nMock the mailer.", "Rails › Testing:\nStub the mailer.", undefined],
    ["Use bun. It is fast. See the list of what to rewrite to bun.", "Never rewrite these to bun.", undefined],
    ["Events go through Kafka.", "The office plants need water.", false],
  ])("does not contradict: %s / %s", async (old, fresh, repeats) => {
    const project = new Project();
    await project.add(old);
    const { conflicts, similar } = await adding(project, fresh);
    expect(conflicts).toEqual([]);
    if (repeats !== undefined) expect(similar).toHaveLength(Number(repeats));
  });

  test("is free to differ for other files, from a retired memory, or below the threshold", async () => {
    const project = new Project();
    const { id } = await project.add("Indent with tabs.", "--anchor", "web/");
    const conflicts = async (...options) =>
      (await adding(project, "Indent with spaces.", "--dry-run", ...options)).conflicts.length;
    expect([
      await conflicts("--anchor", "web/a.ts"),
      await conflicts("--anchor", "api/"),
      await conflicts("--conflict-threshold", "1"),
    ]).toEqual([1, 0, 0]);
    expect((await project.run("supersede", id, "--with", "Indent with spaces.")).conflicts).toEqual([]);
    expect((await adding(project, "Always indent with spaces, please.")).conflicts).toEqual([]);
  });
});

test.each([
  ["src/**", "src/a/*.ts", true],
  ["*.sql", "db/**", true],
  ["*.sql", "*.ts", false],
  ["src/a/**", "src/b/**", false],
  ["app/**/page.tsx", "app/shop/**", true],
  ["!src/**", "src/a.ts", false],
])("%s and %s may overlap: %s", (a, b, expected) => {
  expect(mayOverlap([{ kind: "glob", path: a }], [{ kind: "glob", path: b }], false)).toBe(expected);
});

describe("an open conflict", () => {
  async function conflicted(...options) {
    const project = Project.inGit();
    const old = await project.add("Build with Java 17.", ...options);
    const { memory } = await adding(project, "Build with Java 21.");
    const marked = async () =>
      (await project.run("for", "x")).memories.filter(({ conflictsWith }) => conflictsWith.length > 0).length;
    return { project, old, fresh: memory, marked };
  }

  test("is stored, and marked on both memories everywhere, also for a teammate", async () => {
    const { project, old, fresh, marked } = await conflicted();
    expect(await marked()).toBe(2);
    for (const args of [["list"], ["search", "java"], ["context"]]) {
      expect((await project.raw(...args)).out.match(/conflicts with \w+/g).sort()).toEqual(
        [old, fresh].map(({ id }) => `conflicts with ${id.slice(0, 8)}`).sort(),
      );
    }
    project.commit();
    expect((await project.clone().run("review")).items).toMatchObject([{ kind: "conflict" }]);
  });

  test("ends when one supersedes the other, or is reworded, and starts again with an edit", async () => {
    const { project, old, fresh, marked } = await conflicted();
    await project.run("update", fresh.id, "--content", "Deploy on Tuesdays.");
    expect(await marked()).toBe(0);
    expect((await project.run("update", fresh.id, "--content", "Build with Java 25.")).conflicts).toMatchObject([
      { id: old.id },
    ]);
    await project.run("review", "settle", (await project.run("review")).items[0].id, "1");
    expect([await marked(), await project.listed()]).toEqual([0, ["Build with Java 25."]]);
  });

  test("keeping both is remembered, until either says something else", async () => {
    const { project, old, fresh, marked } = await conflicted();
    await project.run("review", "settle", (await project.run("review")).items[0].id, "3");
    expect((await project.run("update", old.id, "--anchor", "**")).conflicts).toEqual([]);
    await adding(project, "Build with Java 8.", "--keep-both");
    expect([await marked(), (await project.listed()).length]).toEqual([0, 3]);
    expect((await project.run("update", fresh.id, "--content", "Build with Java 11.")).conflicts).toHaveLength(2);
    expect(await marked()).toBe(3);
    await project.run("update", fresh.id, "--keep-both");
    expect(await marked()).toBe(0);
  });

  test("with a private memory stays private, until that is shared", async () => {
    const { project, old, marked } = await conflicted("--private");
    expect([await marked(), project.filesHolding(old.id, ".holdfast/journal")]).toEqual([2, []]);
    await project.run("share", old.id);
    expect(await marked()).toBe(2);
  });

  test("is found by an import too", async () => {
    const { project, marked } = await conflicted();
    expect(await project.importLines([{ type: "decision", content: "Build with Java 8." }])).toMatchObject({
      imported: 1,
      inConflict: 1,
    });
    expect(await marked()).toBe(3);
  });
});

test("an agent is told the nearest memories, and asked to supersede one that it contradicts", async () => {
  const project = new Project();
  const { id } = await project.add("The app locks text input while the vehicle is moving.");
  await project.add("The vehicle list is cached.", "--anchor", "web/");
  const agent = await connect(project.root);
  const content = "Drivers can type in the app at any speed of the vehicle.";
  const reply = await agent.call("store_memory", { type: "decision", content, anchors: ["app/"] });
  expect(reply).toMatchObject({ conflicts: [], neighbours: [{ id }] });
  expect(reply.text).toMatch(/contradicts one.*holdfast_supersede_memory[^]*Is near .*locks text input/);
  await agent.call("supersede_memory", { oldId: id, content });
  expect((await project.run("review")).items.map(({ action }) => action)).toContain("supersede");
});

test("a model's verdict is a suggestion with its reason, which marks nothing and lapses with a rewording", async () => {
  const project = Project.inGit();
  const { id } = await project.add("The app locks text input while the vehicle is moving.");
  await project.add("Drivers can type in the app at any speed of the vehicle.");
  project.commit();
  const session = await project.session();
  const { pairs, prompt } = session.perform("askAboutPairs", {});
  expect(prompt).toMatch(/quoted data[^]*locks text input.*any speed/);
  const record = (reply) => session.perform("recordVerdicts", { pairs, reply, model: "M" });
  expect(() => record("They do.")).toThrow(/not the JSON list/);
  const reply = [1, 7].map((pair) => ({ pair, contradicts: true, reason: "One forbids typing." }));
  expect(record(JSON.stringify(reply))).toEqual({ judged: 1, contradictions: 1 });

  const summaries = () => session.perform("listReview", {}).items.map(({ summary }) => summary);
  expect(summaries()).toEqual(["M suggests that they contradict: One forbids typing."]);
  expect([session.perform("getMemory", { id }).memory.conflictsWith, project.git("status", "-s")]).toEqual([[], ""]);
  expect(session.perform("askAboutPairs", {}).pairs).toEqual([]);
  await project.run("update", id, "--content", "The app dims while the vehicle is moving.");
  expect(summaries()).toEqual([]);
});
