import { describe, expect, test } from "vitest";
import { credentialIn } from "../../../src/core/model/changes/credentials";
import { Project } from "../support/project";

const SECRET = "zebra-quokka-marmot";

describe("private memories", () => {
  test("no shared change needs or reveals one", async () => {
    const project = Project.inGit();
    await project.run("module", "add", "m");
    const mine = await project.add(`Only ${SECRET}.`, "--private");
    const twin = await project.add(
      "Same.",
      "--private",
      "--anchor",
      `${SECRET}/`,
      "--tag",
      SECRET,
      "--meta",
      `k=${SECRET}`,
    );
    const profile = await project.add(`Likes ${SECRET}.`, "--namespace", "user/profile");
    for (const { id } of [mine, twin]) await project.run("module", "pin", "m", id);
    const shared = await project.run("add", "Same.", "--type", "gotcha");
    expect(shared).toMatchObject({ duplicate: false, memory: { private: false, tags: [SECRET] } });
    await project.run("module", "pin", "m", (await project.add("Pinned.")).id);
    await project.run("update", twin.id, "--priority", "critical", "--title", SECRET);
    await project.run("update", shared.memory.id, "--confidence", "0.8");
    await project.run("export", "--out", "export.jsonl");
    await project.run("export", "--history", "--out", "history.jsonl");
    expect(await project.refusal("supersede", twin.id, "--with", SECRET)).toMatch(/successor would be shared/);
    expect(await project.refusal("supersede", mine.id, "--with", "Pinned.", "--private", "--tag", SECRET)).toMatch(
      /cannot be private/,
    );
    await project.run("supersede", shared.memory.id, "--with", "Next.");
    await project.run("supersede", mine.id, shared.memory.id);
    project.commit();

    const teammate = project.clone();
    for (const trace of [SECRET, mine.id, twin.id, profile.id]) expect(teammate.filesHolding(trace)).toEqual([]);
    expect(teammate.changes().map(({ clock }) => clock)).toEqual(teammate.changes().map((_, index) => index + 1));
    expect(
      teammate.changes().flatMap(({ operations }) => operations.flatMap(({ add }) => add?.pins ?? [])),
    ).toMatchObject([{ position: 0 }]);
    expect((await teammate.run("doctor")).problems).toEqual([]);
    expect(await teammate.listed()).toContain("Next.");
  });

  test("sharing writes the text as it is now, under the same id", async () => {
    const project = Project.inGit();
    const { id } = await project.add(`Draft ${SECRET}.`, "--private", "--anchor", "src/");
    await project.run("update", id, "--content", "Final.");
    expect((await project.run("share", id)).memories).toMatchObject([
      { id, private: false, anchors: [{ path: "src/" }] },
    ]);
    project.commit();
    const teammate = project.clone();
    expect(teammate.filesHolding(SECRET)).toEqual([]);
    await teammate.run("update", id, "--content", "Edited by Bo.");
    teammate.commit();
    project.git("pull", "-q", teammate.root, "main");
    const { memory, history } = await project.run("why", id);
    expect([memory.content, history.map(({ action }) => action)]).toEqual([
      "Edited by Bo.",
      ["created", "edited", "shared", "edited"],
    ]);
  });

  test("what would make something shared depend on something private is refused", async () => {
    const project = Project.inGit();
    const [shared, mine] = [await project.add("Shared."), await project.add("Me.", "--namespace", "user/profile")];
    expect(await project.refusal("supersede", shared.id, mine.id)).toMatch(/only be superseded by a shared one/);
    expect(await project.refusal("update", shared.id, "--private")).toMatch(/cannot become private/);
    expect(await project.refusal("share", mine.id)).toMatch(/always private/);
    expect(await project.refusal("export", "--private", "--out", "backup.jsonl")).toMatch(/could be committed/);
  });
});

describe("a private memory beside a shared one", () => {
  test("is not named in a report for a pull request, and neither is a private pin", async () => {
    const project = Project.inGit({ "src/a.ts": "one();\n" });
    await project.run("module", "add", "m", "--file-pattern", "src/**");
    await project.add("Retries must reuse the idempotency key.", "--anchor", "src/a.ts");
    const mine = await project.add("Retries must never reuse the idempotency key.", "--anchor", "src/", "--private");
    await project.run("module", "pin", "m", (await project.add("Pelicans nest here.", "--private")).id);
    await project.add("Pelicans nest here.", "--anchor", "README.md");
    project.commit();
    project.write({ "src/a.ts": "two();\n" });
    const report = async (format) => (await project.raw("check", "--since", "HEAD", "--format", format)).out;
    const [own, posted] = [
      await report("text"),
      (await report("markdown")) + (await report("github")) + (await report("sarif")),
    ];
    for (const trace of [mine.id.slice(0, 8), "Pelicans"]) {
      expect(own).toContain(trace);
      expect(posted).not.toContain(trace);
    }
    expect(posted).toContain("Retries must reuse");
  });

  test("keeps its anchor private when Review moves that to the nearest place", async () => {
    const project = Project.inGit({ "src/a.ts": "one();\n", [`${SECRET}/plan.ts`]: "prepareTheTakeover();\n" });
    const { id } = await project.add("Careful here.", "--anchor", "src/a.ts");
    await project.add("Careful here.", "--anchor", `${SECRET}/plan.ts:1`, "--private");
    project.write({ [`${SECRET}/plan.ts`]: "\n" });
    const [item] = (await project.run("review")).items;
    await project.run("review", "settle", item.id, "1");
    expect((await project.get(id)).anchors).toMatchObject([{ path: "src/a.ts" }, { path: `${SECRET}/plan.ts` }]);
    expect(project.filesHolding(SECRET, ".holdfast/journal")).toEqual([]);
  });
});

describe("credentials", () => {
  // Joined here so that secret scanners do not flag this file.
  const token = ["ghp", "a1".repeat(18)].join("_");

  test("one is refused on every way into the shared journal, unless allowed", async () => {
    const project = new Project();
    const { id } = await project.add("Fine.");
    const mine = await project.add(`Use ${token}`, "--private");
    for (const args of [
      ["add", `Key ${token}`, "--type", "gotcha"],
      ["add", "Key.", "--type", "gotcha", "--meta", `k=${token}`],
      ["update", id, "--content", token],
      ["supersede", id, "--with", "New.", "--reason", token],
      ["module", "add", "m", "--description", token],
      ["share", mine.id],
    ]) {
      const cause = await project.refusal(...args);
      expect(cause).toMatch(/a GitHub token.*--allow-secret/);
      expect(cause).not.toContain(token);
    }
    expect((await project.importLines([{ type: "gotcha", content: token }])).skipped[0].reason).toMatch(/GitHub token/);
    expect((await project.run("share", mine.id, "--allow-secret")).memories[0].private).toBe(false);
  });

  test.each([
    ["postgres://app:s3cr3tpw@db.internal/shop", true],
    ["password = 'Tr0ub4dor&3x'", true],
    ["The staging API key is 9f8e7d6c5b4a39281706", true],
    [`-----BEGIN RSA ${"PRIVATE"} KEY-----`, true],
    ["postgres://user:password@localhost/db", false],
    ["Set API_KEY=${STRIPE_KEY} in the environment.", false],
    ["The token is base64-encoded, and the password is bcrypt-hashed.", false],
    ["Token: `--chart-1`. Token: `rounded-[2rem]`.", false],
    ["token = process.env.OAUTH2_TOKEN", false],
    ["Fixed in commit 5f1d7a9c0b3e4d2f8a6c1b7e9d0f3a5c7e2b4d6f.", false],
    ["Use the sk-learn-compatible-estimator-interface.", false],
  ])("%s: %s", (text, isCredential) => {
    expect(credentialIn(text) !== undefined).toBe(isCredential);
  });
});

describe("forget", () => {
  test("leaves no trace of any wording, with another process running", async () => {
    const project = Project.inGit();
    await project.add(`Key ${SECRET}.`);
    project.git("clean", "-fdq");
    await project.run("delete", (await project.add(`Key ${SECRET}.`)).id);
    const old = await project.add("Before.");
    const { id } = (
      await project.run("supersede", old.id, "--with", `Draft ${SECRET}.`, "--reason", SECRET, "--tag", SECRET)
    ).memory;
    await project.run("update", id, "--content", `Key ${SECRET}.`);
    await project.add(`Key ${SECRET}.`, "--private", "--anchor", "a/");
    const other = await project.session();
    other.perform("addMemory", { type: "gotcha", content: "Kept." });
    const [[hash]] = (await project.database()).exec(`SELECT content_hash FROM memory_items WHERE id = '${id}'`)[0]
      .values;

    expect(await project.refusal("forget", id)).toMatch(/--yes/);
    const { out } = await project.raw("forget", "--yes", id);
    expect(out).toMatch(/git's history/);
    expect(other.save()).toBeUndefined();
    expect([out.includes(SECRET), project.filesHolding(SECRET), project.filesHolding(hash)]).toEqual([false, [], []]);
    expect(await project.listed("--include-superseded")).toEqual(["Before.", "Kept."]);
    expect(await project.listed()).toEqual(["Kept."]);
    expect((await project.run("doctor")).problems).toEqual([]);
  });

  test("a teammate's store and personal folder drop it on pull", async () => {
    const ada = Project.inGit();
    const { id } = await ada.add("Harmless.");
    ada.commit();
    const bo = ada.clone();
    await bo.run("update", id, "--content", SECRET);
    bo.commit();
    ada.git("pull", "-q", bo.root, "main");
    await ada.run("forget", "--yes", id);
    ada.commit();
    expect(bo.filesHolding(SECRET)).toHaveLength(3);
    bo.git("pull", "-q");
    expect([await bo.listed(), bo.filesHolding(SECRET), bo.git("status", "--porcelain")]).toEqual([[], [], ""]);
  });

  test("branches that forget neighbours in one change file, or the same memory, merge cleanly", async () => {
    const project = Project.inGit();
    await project.importLines(
      ["a", "b", "c", "d"].map((name) => ({ type: "gotcha", content: `${SECRET} ${name}`, anchors: ["x/"] })),
    );
    const [a, b, c, d] = (await project.run("list")).memories.map(({ id }) => id);
    await project.diverge(
      () => project.run("forget", "--yes", a, c, d),
      () => project.run("forget", "--yes", b, d),
    );
    expect([await project.listed(), project.filesHolding(SECRET)]).toEqual([[], []]);
  });

  test("branches that forget the two ends of a supersession merge cleanly", async () => {
    const project = Project.inGit();
    const old = await project.add(`Old ${SECRET}`);
    const { memory } = await project.run("supersede", old.id, "--with", `New ${SECRET}`, "--reason", SECRET);
    await project.diverge(
      () => project.run("forget", "--yes", old.id),
      () => project.run("forget", "--yes", memory.id),
    );
    expect([await project.listed("--include-superseded"), project.filesHolding(SECRET)]).toEqual([[], []]);
  });

  test("forgetting on a branch that is then dropped leaves the memory on the others", async () => {
    const project = Project.inGit();
    const { id } = await project.add("Was private.", "--private");
    await project.run("share", id);
    project.commit();
    project.git("checkout", "-qb", "side");
    await project.run("forget", "--yes", id);
    project.commit();
    project.git("checkout", "-q", "main");
    expect([await project.listed(), (await project.run("doctor")).problems]).toEqual([["Was private."], []]);
  });

  test("text that a merge brings back stays out of the store, and is named until it is forgotten again", async () => {
    const project = Project.inGit();
    const { id } = await project.add("First.");
    await project.diverge(
      () => project.run("forget", "--yes", id),
      () => project.run("update", id, "--content", SECRET),
    );
    expect((await project.run("doctor")).problems).toMatchObject([
      { kind: "unredacted", message: expect.stringContaining(id) },
    ]);
    expect(project.filesHolding(SECRET)).toEqual(project.filesHolding(SECRET, ".holdfast/journal"));
    await project.run("forget", "--yes", id);
    expect(project.filesHolding(SECRET)).toEqual([]);
  });

  test("it says where the text stands in something else", async () => {
    const project = new Project();
    await project.add(`Quoting ${SECRET} here.`);
    expect((await project.run("forget", "--yes", (await project.add(SECRET)).id)).stillIn).toHaveLength(1);
  });
});
