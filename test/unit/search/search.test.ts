import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readFilterWords } from "../../../src/core/analysis/words/filter-words";
import { Project } from "../support/project";

const MEMORIES = {
  retry: "The `retryCount` is capped, because the gateway retries too.",
  migration: "Never edit a migration that has been merged.",
  cafe: "Die Größe des Cafés steht im Menü.",
  japanese: "コンビニ決済の支払い期限は三日です。",
  chinese: "支付宝回调必须返回成功。",
  korean: "결제는 원화로만 처리합니다.",
  invoice: "Rechnungsnummern sind fortlaufend.",
  checkout: "Checkout pages are never cached.",
};

async function filled() {
  const project = new Project();
  await project.importLines(Object.values(MEMORIES).map((content) => ({ type: "gotcha", content })));
  return project;
}

const found = async (project, ...args) => (await project.run("search", ...args)).memories.map(({ content }) => content);

describe("search", () => {
  test.each([
    ["editing migrations", "migration"],
    ["retry_count", "retry"],
    ["RETRYCOUNT", "retry"],
    ["grosse cafes", "cafe"],
    ["支払い期限はいつ", "japanese"],
    ["回调", "chinese"],
    ["원화", "korean"],
    ["Could you please tell me whether I may change a merged migration?", "migration"],
    ["mig", "migration"],
    ["migrati", "migration"],
    ["migartion", "migration"],
    ["gatway", "retry"],
    ["check out", "checkout"],
    ["Rechnungen", "invoice"],
  ])("%s", async (query, first) => {
    expect((await found(await filled(), query))[0]).toBe(MEMORIES[first]);
  });

  test("no query is a syntax error, and an unrelated one finds nothing", async () => {
    const session = await (await filled()).session();
    const syntax = fc
      .array(
        fc.constantFrom(
          '"',
          "*",
          "(",
          ")",
          " OR ",
          " NEAR/",
          "-",
          ":",
          "^",
          "'",
          "\0",
          "§",
          "retry",
          "\ud800",
          "\u0301",
        ),
      )
      .map((parts) => parts.join(""));
    fc.assert(
      fc.property(fc.oneof(syntax, fc.string({ unit: "binary" })), (query) =>
        Array.isArray(session.perform("searchMemories", { query }).memories),
      ),
      { seed: 1, numRuns: 500 },
    );
    expect(session.perform("searchMemories", { query: "what is the zebra for" }).memories).toEqual([]);
  });

  test("priority breaks a near tie, but never beats a far better match", async () => {
    const project = await filled();
    for (const [name, priority] of [
      ["one", "normal"],
      ["two", "important"],
      ["six", "critical"],
    ])
      await project.add(`Queue ${name}.`, "--priority", priority);
    expect(await found(project, "queue")).toEqual(["Queue six.", "Queue two.", "Queue one."]);
    await project.add("The dead letter queue is drained by hand.");
    expect((await found(project, "dead letter queue"))[0]).toMatch(/dead letter/);
  });

  test("a superseded memory stands in for its successor, or is marked when asked for", async () => {
    const project = new Project();
    const redis = await project.add("Sessions live in Redis.");
    const middle = (await project.run("supersede", redis.id, "--with", "Sessions live in Memcached.")).memory;
    const valkey = (await project.run("supersede", middle.id, "--with", "Sessions live in Valkey.")).memory;
    expect((await project.run("search", "redis")).memories).toMatchObject([
      { id: valkey.id, reasons: [expect.stringMatching(/^supersedes/)] },
    ]);
    expect(await found(project, "redis", "--type", "decision")).toEqual([]);
    expect((await project.run("search", "redis", "--include-superseded")).memories).toMatchObject([
      { id: redis.id, status: "deprecated", supersededBy: middle.id, current: valkey.id },
    ]);
  });

  test("filters reach past the best matches, and edits are searchable at once", async () => {
    const project = new Project();
    await project.importLines(
      Array.from({ length: 200 }, (_, index) => ({ type: "gotcha", content: `Cache cache ${index}`, confidence: 0.6 })),
    );
    const options = ["--type", "decision", "--tag", "t", "--priority", "important", "--namespace", "practices"];
    const { id } = await project.add(
      "A long note that only mentions the cache once, in passing.",
      ...options,
      "--meta",
      "n=1",
    );
    for (const filter of [options, ["--where", "n=1"], ["--min-confidence", "0.7"]])
      expect(await found(project, "cache", ...filter)).toHaveLength(1);
    await project.run("update", id, "--content", "Pelicans.");
    expect([await found(project, "passing"), await found(project, "pelican")]).toEqual([[], ["Pelicans."]]);
  });

  test("filter words are taken out of a search box's text", () => {
    expect(readFilterWords("status:404 type:go")).toEqual({
      query: "status:404 type:go",
      filter: {},
      hint: expect.stringMatching(/"type:go" is searched as words.*gotcha/),
    });
    for (const typed of ["type:gotchas", "type: gotcha", "Types:Gotcha"])
      expect(readFilterWords(typed)).toEqual({ query: "", filter: { type: "gotcha" } });
    expect(readFilterWords("type: style rules").filter).toEqual({ type: "style_rule" });
    expect(readFilterWords("type:gotcha retry tag:a where:n=3 is:superseded http://x")).toEqual({
      query: expect.stringMatching(/^ +retry +http:\/\/x$/),
      filter: { type: "gotcha", tags: ["a"], where: { n: 3 }, includeSuperseded: true },
    });
  });
});
