import * as fs from "node:fs";
import { expect, test } from "vitest";
import { decodeDocuments, encodeDocuments } from "../../../src/store/search/document-list";
import { note } from "../support/aged";
import { Project } from "../support/project";

const IMAGE = ".holdfast/local/memory.db";

test("a database that outgrows the room it was loaded with is saved whole", async () => {
  const project = new Project();
  await project.add("First.");
  const session = await project.session();
  for (const count of [1, 300]) {
    const lines = Array.from({ length: count }, (_, number) => note(`${count} ${number} ${"long ".repeat(1000)}`));
    const text = lines.map((line) => JSON.stringify(line)).join("\n");
    session.perform("importJsonl", { files: [{ path: "a.jsonl", text }] });
    expect(session.save()).toBeUndefined();
    expect((await project.database()).exec("PRAGMA integrity_check")[0].values).toEqual([["ok"]]);
    const { store } = await project.session();
    store.catchUp();
    expect([store.ports.memories.count({}), store.filesRead]).toEqual([session.store.ports.memories.count({}), 0]);
  }
});

test("a database that is mostly what has gone shrinks", async () => {
  const project = Project.inGit();
  await project.add("Stays.");
  project.commit();
  await project.importLines(Array.from({ length: 2100 }, (_, number) => note(`Goes n${number}${" far".repeat(200)}.`)));
  const { size } = fs.statSync(project.path(IMAGE));
  project.git("clean", "-qfd", ".holdfast/journal");
  expect([await project.listed(), await project.listed()]).toEqual([["Stays."], ["Stays."]]);
  expect(fs.statSync(project.path(IMAGE)).size).toBeLessThan(size / 4);
});

test.each([
  ["at once", 2100, 1],
  ["a little at a time", 190, 12],
])("a database is built anew when most of it has gone %s", async (_, count, rounds) => {
  const project = Project.inGit();
  await project.add("Stays.");
  project.commit();
  const documents = [];
  for (let round = 0; round < rounds; round++) {
    await project.importLines(Array.from({ length: count }, (_, number) => note(`n${round}x${number}`)));
    project.git("clean", "-qfd", ".holdfast/journal");
    expect([await project.listed(), await project.listed()]).toEqual([["Stays."], ["Stays."]]);
    documents.push((await project.database()).exec("SELECT highest FROM search_counter")[0].values[0][0]);
  }
  expect(documents).toContain(1);
});

test("a large import, which is folded in bulk, gives the rows that adding in small parts does", async () => {
  const lines = Array.from({ length: 1200 }, (_, n) => ({
    type: "gotcha",
    id: n.toString(16).padStart(32, "a"),
    content: `Fact w${n % 1150}.`,
    anchors: [`src/Part${n % 7}/`],
    ...(n % 100 === 1 && { supersededBy: (n - 1).toString(16).padStart(32, "a") }),
  }));
  const bulk = new Project();
  await bulk.importLines(lines);
  const [inParts, files] = [new Project(), bulk.files(".holdfast/journal")];
  for (const file of files) await inParts.write({ [file]: bulk.read(file) }).run("list");
  const answers = async (project) => [
    await project.run("list", "--include-superseded", "--limit", "2000"),
    await project.applying("src/Part3/a.ts"),
    (await project.database()).exec("SELECT name FROM sqlite_schema ORDER BY 1")[0].values,
  ];
  expect(files).toHaveLength(2);
  expect(await answers(bulk)).toEqual(await answers(inParts));

  const before = fs.statSync(bulk.path(".holdfast/local/memory.db")).ino;
  expect((await bulk.run("context", "--file", "src/Part3/a.ts")).included).not.toEqual([]);
  expect(fs.statSync(bulk.path(".holdfast/local/memory.db")).ino).toBe(before);
});

test("a new memory's text and code are stored once, and its history stays whole when its row changes or goes", async () => {
  const project = Project.inGit({ "a.ts": "const limit = askTheServer();\n", "lib/b.ts": "export const other = 2;\n" });
  const { id } = await project.add("Only said here.", "--anchor", "a.ts:1", "--anchor", "lib/", "--anchor", "*.sql");
  const image = () => fs.readFileSync(project.path(IMAGE), "latin1");
  expect([image().split("Only said here."), image().split("askTheServer()")].map((parts) => parts.length - 1)).toEqual([
    1, 1,
  ]);

  const [created] = project.changes()[0].operations;
  for (const command of [["list"], ["update", id, "--content", "Reworded."], ["delete", id]]) {
    await project.run(...command);
    const { store } = await project.session();
    store.catchUp();
    expect(store.ports.records.history(id).map(({ operation }) => operation)).toContainEqual(created);
  }
});

test("a fresh clone of a store with a forgotten memory is read once, unless a file still has its text", async () => {
  const project = Project.inGit();
  const { id } = await project.add("Regretted.");
  const [name] = project.filesHolding("Regretted.", ".holdfast/journal");
  const unredacted = project.read(name);
  await project.add("Kept.");
  await project.run("forget", "--yes", id);
  project.commit();
  for (const [files, passes] of [
    [{}, 1],
    [{ [name]: unredacted }, 2],
  ]) {
    const clone = project.clone().write(files);
    const session = await clone.session();
    expect(session.perform("listMemories", {}).memories.map(({ content }) => content)).toEqual(["Kept."]);
    expect(session.store.filesRead).toBe(3 * passes);
    session.save();
    expect(clone.filesHolding("Regretted.", ".holdfast/local")).toEqual([]);
  }
});

test("posting lists are read back as they were written, also when joined", () => {
  const [first, second] = [
    [1, 2, 129, 257, 16_641],
    [16_642, 2 ** 21, 2 ** 28 + 5],
  ];
  expect(decodeDocuments(Buffer.concat([first, second].map(encodeDocuments)))).toEqual([...first, ...second]);
});
