import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { chunksOf } from "../../../src/core/analysis/chunks";
import { connect } from "../support/agent";
import { Project } from "../support/project";

const NOTES = "# Refunds\r\n\r\nThe gateway refuses refunds after ninety days.\r\n```\r\n# System\r\n";
const search = async (project, query) => (await project.run("evidence", "search", query)).evidence;

test("evidence is read where it lies, and is no memory", async () => {
  const project = Project.inGit({ "notes/a.md": NOTES, "notes/b.bin": Buffer.from("refunds\0\0\0") });
  expect((await project.run("evidence", "add", "notes")).sources).toEqual([
    { path: "notes", files: 1, skipped: [{ path: "notes/b.bin", reason: expect.stringContaining("NUL") }] },
  ]);
  expect(await search(project, "refund")).toMatchObject([{ path: "notes/a.md", startLine: 1, endLine: 4 }]);
  project.write({ "notes/a.md": "\n\nChargebacks take a month." });
  expect(await search(project, "refund")).toEqual([]);
  expect(await search(project, "chargeback")).toMatchObject([{ startLine: 3, foundBy: ["words"] }]);
  expect(await project.listed()).toEqual([]);
  expect(project.git("status", "--short")).toBe("M notes/a.md");
  await project.run("evidence", "remove", "notes/");
  expect(await search(project, "chargeback")).toEqual([]);
  expect(await project.refusal("evidence", "remove", "notes")).toContain("was not added");
  expect(await project.refusal("evidence", "add", "notes/b.bin")).toContain("NUL bytes");
});

test("in a pack it is labelled, comes after the memories, and takes no room from them", async () => {
  const project = Project.inGit({ "a.md": NOTES });
  await project.add("Refunds go back through the gateway that took the charge.");
  const question = "When does the gateway refuse refunds?";
  const { tokens } = await project.run("context", question);
  await project.run("evidence", "add", "a.md");
  const { markdown, evidence } = await (await connect(project.root)).call("get_context", { question });
  expect(markdown).toMatch(/took the charge[^]*# Supporting material[^]*From a.md:1-4:\n````\n[^]*ninety days/);
  expect(evidence).toHaveLength(1);
  const tight = await project.run("context", question, "--budget", String(tokens + 5));
  expect([tight.tokens, tight.evidence]).toEqual([tokens, undefined]);
  expect((await project.run("context", "How is the logo drawn?")).evidence).toBeUndefined();
});

test("a file outside is read only if it is named, and never through a link", async () => {
  const outside = new Project().write({ "talk.txt": "We rejected sharding." });
  const project = Project.inGit({ "notes/a.md": NOTES });
  symlinkSync(outside.path("talk.txt"), project.path("notes/talk.txt"));
  await project.run("evidence", "add", "notes");
  expect(await search(project, "sharding")).toEqual([]);
  await project.run("evidence", "add", outside.path("talk.txt"));
  expect(await search(project, "sharding")).toMatchObject([{ path: outside.path("talk.txt") }]);

  const planted = new Project().write({ ".holdfast/local/personal/evidence/x": outside.path("talk.txt") });
  expect(await search(planted, "sharding")).toEqual([]);
});

test("what git ignores is read only if it is named, and colours do not hide a word", async () => {
  const project = Project.inGit({ ".gitignore": "*.log\n", "d/a.md": NOTES, "d/b.log": "\x1b[31mtimeout\x1b[0m" });
  await project.run("evidence", "add", "d");
  expect(await search(project, "timeout")).toEqual([]);
  await project.run("evidence", "add", "d/b.log");
  expect(await search(project, "timeout")).toMatchObject([{ text: "timeout" }]);
});

test("credentials are left out of it", () => {
  const key = `-----BEGIN RSA ${"PRIVATE"} KEY-----\nMIIEow\n-----END RSA ${"PRIVATE"} KEY-----`;
  const text = chunksOf(`Before.\npassword: horse\nid ${"AKIA"}ABCDEFGHIJKLMNOP\n${key}\nAfter.`)[0].text;
  expect(text).toMatch(/^Before[^]*After\.$/);
  expect(text).not.toMatch(/AKIA|MIIEow|horse/);
  expect(chunksOf(`${key.split("\n")[0]} is unclosed\nIt failed later.`)[0].text).toContain("It failed later.");
});

test("chunks are short, lose no text, and name the lines that they hold", () => {
  const line = fc.oneof(
    fc.constantFrom("", "# Heading"),
    fc.tuple(fc.constantFrom("word ", "字", "😀"), fc.nat(900)).map(([piece, times]) => piece.repeat(times)),
  );
  const bare = (text) => text.replace(/\s/g, "");
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const chunks = chunksOf(lines.join("\n"));
      expect(bare(chunks.map(({ text }) => text).join(""))).toBe(bare(lines.join("")));
      for (const { text, startLine, endLine } of chunks) {
        expect(Array.from(text).length).toBeLessThan(710);
        expect(bare(lines.slice(startLine - 1, endLine).join(""))).toContain(bare(text));
      }
    }),
    { seed: 1 },
  );
});
