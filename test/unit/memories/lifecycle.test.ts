import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { memoriesAt } from "../../../src/core/read/applicable/hover";
import { BUILT_CLI, Project } from "../support/project";

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const later = (project, days) => project.session({ now: () => new Date(daysAgo(-days)) });
const standing = async (project, id) => (await project.run("why", id)).standing.join(" ");

describe("status and confidence", () => {
  test("verifying adds 0.05 up to 0.95, promoting lifts to the next band, and Why says so", async () => {
    const project = new Project();
    await project.importLines([{ type: "gotcha", content: "A.", status: "candidate", confidence: 0.5 }]);
    const [{ id }] = (await project.run("list")).memories;
    expect(await standing(project, id)).toMatch(
      /candidate, so it applies to nothing.*confidence is 0.5, as it started/,
    );
    const after = async (verb) =>
      (await project.run(verb, id)).memories.map(({ status, confidence }) => [status, confidence])[0];
    expect([await after("promote"), await after("verify"), await after("promote")]).toEqual([
      ["active", 0.7],
      ["active", 0.75],
      ["stable", 0.85],
    ]);
    for (let round = 0; round < 4; round++) await after("verify");
    expect(await standing(project, id)).toMatch(
      /stable, because .+ promoted it.*0.95: .+ set it to 0.85, and rose with 2 verifications/,
    );
    await project.run("deprecate", id);
    expect(await project.refusal("promote", id)).toMatch(/retired/);
  });

  test("uses from all processes add up to a promotion that no journal holds", async () => {
    const project = Project.inGit();
    const { id } = await project.add("Trusted.", "--confidence", "0.85");
    await project.add("Doubted.");
    project.commit();
    const session = await project.session();
    await Promise.all(
      Array.from({ length: 4 }, () =>
        promisify(execFile)(process.execPath, [BUILT_CLI, "-C", project.root, "context"]),
      ),
    );
    for (let round = 0; round < 5; round++) {
      session.perform("assemblePack", {});
      session.perform("explainMemory", { id, repaint: true });
      session.perform("markSeen", { ids: [id] });
      await project.run("for", "a.ts");
    }
    expect(await project.listed("--status", "stable")).toEqual([]);
    expect(await project.run("why", id)).toMatchObject({ uses: 10, memory: { status: "stable", lastVerified: null } });
    expect([await project.listed("--status", "stable"), await project.listed("--status", "active")]).toEqual([
      ["Trusted."],
      ["Doubted."],
    ]);
    expect((await project.database()).exec("SELECT access_count FROM memory_items ORDER BY 1")[0].values).toEqual([
      [9],
      [10],
    ]);
    expect([project.git("status", "--porcelain"), (await project.clone().get(id)).status]).toEqual(["", "active"]);
  });

  test("a person's candidate becomes active by use, and a proposal never does", async () => {
    const project = new Project();
    await project.importLines([{ type: "gotcha", content: "Mine.", status: "candidate", confidence: 0.7 }]);
    await project.add("The agent's.", "--agent", "robot", "--confidence", "0.9");
    const { memories } = await project.run("list");
    expect(await project.applying("a.ts")).toEqual([]);
    for (let round = 0; round < 3; round++) for (const { id } of memories) await project.run("why", id);
    expect(await project.applying("a.ts")).toEqual(["Mine."]);
  });

  test("confidence halves in ranking each year unverified, unless critical, and hides nothing", async () => {
    const project = new Project();
    const line = (content, days, more) => ({ type: "gotcha", content, createdAt: daysAgo(days), ...more });
    await project.importLines([
      line("Cache old.", 730, { confidence: 0.9 }),
      line("Cache new.", 0, { confidence: 0.7 }),
      line("Vital.", 730, { priority: "critical" }),
    ]);
    const { memories } = await project.run("for", "a.ts");
    expect(memories.map(({ content, weight }) => [content, weight])).toEqual([
      ["Vital.", 0.75],
      ["Cache new.", 0.7],
      ["Cache old.", 0.225],
    ]);
    expect((await project.run("search", "cache")).memories[0].content).toBe("Cache new.");
    expect(await standing(project, memories[2].id)).toMatch(
      /2 years ago, so in ranking its confidence counts as 0.23. It is due/,
    );
    await project.run("verify", memories[2].id);
    expect(await project.applying("a.ts")).toEqual(["Vital.", "Cache old.", "Cache new."]);
  });
});

test("a named time limit expires a memory, and verifying renews it", async () => {
  const project = new Project();
  const { id, ttl } = await project.add("Brief.", "--ttl", "Short");
  expect([ttl, (await project.add("Longer.", "--ttl", "medium")).ttl]).toEqual([{ maxAgeDays: 7 }, { maxAgeDays: 90 }]);
  const session = await later(project, 8);
  const applying = () =>
    session
      .perform("memoriesFor", {})
      .memories.map(({ content }) => content)
      .sort();
  expect(applying()).toEqual(["Longer."]);
  expect(session.perform("explainMemory", { id }).standing[0]).toMatch(
    /It expired on .*7 days after.*Verifying renews it/,
  );
  session.perform("verifyMemories", { ids: [id] });
  expect(applying()).toEqual(["Brief.", "Longer."]);
  expect((await project.run("update", id, "--ttl", "never")).memory.ttl).toBeNull();
  expect(await project.refusal("update", id, "--ttl", "long")).toMatch(/short, medium, never/);
});

test("Review lists each kind by importance, and one action settles each", async () => {
  const project = Project.inGit({ "a.ts": "const limit = compute(1, 2, 3);\nuse(limit);\nfinish(limit);\n" });
  await project.diverge(
    () => project.add("Events go through Kafka."),
    () => project.add("Events go through RabbitMQ."),
  );
  await project.add("Owls count from one.", "--anchor", "a.ts:1-3", "--priority", "critical");
  project.write({ "a.ts": "const limit = compute(4, 5);\nuse(limit);\nfinish(limit);\n" });
  await project.add("Ants were seen.", "--agent", "robot");
  await project.importLines([
    { type: "gotcha", content: "Bees swarm.", createdAt: daysAgo(10), ttl: "short" },
    { type: "gotcha", content: "Cats sleep.", createdAt: daysAgo(400) },
    { type: "gotcha", content: "Deer graze.", createdAt: daysAgo(300) },
    { type: "gotcha", content: "Always round invoice totals after summing." },
    { type: "gotcha", content: "Round invoice totals only after summing." },
  ]);
  project.commit();
  const { items } = await project.run("review");
  expect(items.map(({ kind }) => kind)).toEqual([
    "stale",
    "conflict",
    "proposal",
    "expired",
    "duplicate",
    "unverified",
  ]);
  expect(project.git("status", "--porcelain")).toBe("");
  expect((await project.raw("context")).out.match(/conflicts with/g)).toHaveLength(2);
  expect((await project.raw("review")).out).toMatch(/Code has changed \(1\)[^]*1\. Still true[^]*Long unverified/);
  for (const { id } of items) await project.run("review", "settle", id.slice(0, 8), "1");
  expect((await project.run("review")).items).toEqual([]);
});

test("the id of a Review item or a module may be in capitals, as a memory's may", async () => {
  const project = Project.inGit();
  await project.add("Pelicans nest here.", "--anchor", "absent/");
  const { module } = await project.run("module", "add", "Birds");
  expect((await project.run("module", "delete", module.id.toUpperCase())).module.name).toBe("Birds");
  const [item] = (await project.run("review")).items;
  await project.run("review", "settle", item.id.toUpperCase(), "2");
  expect(await project.listed()).toEqual([]);
});

test("code that is gone, of a memory that is still true, leaves it on the nearest place", async () => {
  const project = Project.inGit({ "src/a.ts": "first(1);\nsecond(2);\n" });
  const { id } = await project.add("Owls count from one.", "--anchor", "src/a.ts:2");
  project.write({ "src/a.ts": "first(1);\n" });
  await project.run("review", "settle", (await project.run("review")).items[0].id, "1");
  expect((await project.get(id)).anchors).toEqual([{ kind: "path", path: "src/a.ts", state: "fresh" }]);
});

test("a contradiction is found when two branches meet, though this clone compared each alone", async () => {
  const project = Project.inGit();
  const adding = (content) => async () => {
    await project.add(content);
    expect((await project.run("review")).items).toEqual([]);
  };
  await project.diverge(adding("Build with Java 17."), adding("Build with Java 21."));
  const [item] = (await project.run("review")).items;
  await project.run("review", "settle", item.id, "3");
  project.commit();
  expect([item.kind, (await project.run("review")).items, (await project.clone().run("review")).items]).toEqual([
    "conflict",
    [],
    [],
  ]);
});

describe("namespaces", () => {
  test("the profile is private, and a new value for a key replaces the old", async () => {
    const project = Project.inGit();
    const set = (content, ...options) => project.add(content, "--namespace", "user/preferences", ...options);
    const old = await set("Language: English");
    await set("language = German");
    await set("Short", "--meta", "key=answers");
    await set("Long", "--meta", "key=answers");
    await set("Note: one");
    await set("Note: two");
    await project.add("role: backend", "--namespace", "user/profile");
    expect((await set("language: French", "--agent", "robot")).proposal.action).toBe("supersede");
    expect((await project.run("profile")).markdown.replace(/\[\w{8}\] /g, "")).toBe(
      "## Profile\n\n- role: backend\n\n## Preferences\n\n- language = German\n- Long\n- Note: one\n- Note: two\n",
    );
    expect([(await project.get(old.id)).status, project.git("status", "--porcelain")]).toEqual(["deprecated", ""]);
    expect((await project.run("context")).markdown.match(/^## .*/gm)).toEqual(["## About the user"]);
  });

  test("a glossary term joins a pack when the question uses it, and hovers where it appears", async () => {
    const project = new Project();
    const define = (content, ...options) => project.add(content, "--namespace", "glossary", ...options);
    await define("Billing entity: the company that is invoiced.");
    await define("A tenant is one customer's data.", "--anchor", "src/");
    const pack = async (question) => (await project.run("context", question)).included.map(({ reason }) => reason);
    expect(await pack("How should the weekly export treat archived rows of suspended Billing Entities?")).toEqual([
      'defines "Billing entity", which the question uses',
    ]);
    expect(await pack("How should the weekly export treat archived rows?")).toEqual([]);

    const hovered = async (file, lineText, column) =>
      memoriesAt((await project.run("for", file)).memories, { line: 1, column, lineText }, "focused").length;
    expect(await hovered("src/a.ts", "load(currentTenantId)", 14)).toBe(1);
    expect(await hovered("lib/a.ts", "load(BILLING_ENTITY)", 6)).toBe(1);
    expect(await hovered("src/a.ts", "load(currentTenantId)", 1)).toBe(0);
    expect(await hovered("src/a.ts", "lieutenant", 6)).toBe(0);
    expect(await hovered("lib/a.ts", "tenant", 1)).toBe(0);
  });
});
