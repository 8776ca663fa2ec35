import { expect, test } from "vitest";
import { Project } from "../support/project";

const code = (name) => Array.from({ length: 9 }, (_, n) => `export const ${name}${n} = "${name} ${n}";\n`).join("");
const pathsOf = (memory) => memory.anchors.map(({ path }) => path);

test.each(["NFC", "NFD"])("an anchor takes the disk's Unicode form (%s), whichever was typed", async (form) => {
  const file = "café/menü.ts".normalize(form);
  const project = Project.inGit({ [file]: code("a") });
  for (const typed of ["NFC", "NFD"])
    for (const anchor of ["café/menü.ts", "café/menü.ts:2", "café/", "café/*ü.ts"])
      await project.add(`${anchor} in ${typed}.`, "--anchor", anchor.normalize(typed));
  expect(new Set((await project.run("list")).memories.flatMap(pathsOf))).toContain(file);
  expect((await project.run("check")).anchors).toEqual([]);
  for (const typed of ["NFC", "NFD"]) expect(await project.applying(file.normalize(typed))).toHaveLength(8);
});

test("where letter case is ignored, an anchor takes the disk's", async () => {
  const session = await Project.inGit({ "src/Api/Orders.ts": code("a") }).session({ ignoreCase: true });
  const anchors = ["SRC/api/orders.ts", "src/API/New.ts", "Src/api/*.ts"];
  expect(pathsOf(session.perform("addMemory", { type: "gotcha", content: "Here.", anchors }).memory)).toEqual([
    "src/Api/Orders.ts",
    "src/Api/New.ts",
    "src/Api/*.ts",
  ]);
});

test.each([
  ["*.ts, *.tsx", ["*.ts", "*.tsx"]],
  ["src/{a,b}/*.ts,lib/", ["src/{a,b}/*.ts", "lib/"]],
  ["a.ts, b.ts", ["a.ts", "b.ts"]],
  ["one, two.md", ["one, two.md"]],
])("%s is read as %j", async (text, paths) => {
  expect(pathsOf(await new Project().add("Here.", "--anchor", text))).toEqual(paths);
});

test.each(["", "pk/"])("a glob with a choice of folders follows the one that is renamed (in '%s')", async (base) => {
  const project = Project.inGit({ [`${base}src/a.ts`]: code("a"), [`${base}lib/b.ts`]: code("b") });
  const { id } = await project.add("Here.", "--anchor", `${base}{src,lib}/*.ts`);
  project.commit();
  project.git("mv", `${base}src`, `${base}source`);
  for (const file of ["source/a.ts", "lib/b.ts"]) expect(await project.applying(base + file)).toEqual(["Here."]);
  (await project.session()).perform("recordRenames", { renames: [{ from: `${base}src`, to: `${base}source` }] });
  expect((await project.get(id)).anchors).toEqual([{ kind: "glob", path: `${base}{source,lib}/*.ts`, state: "fresh" }]);
});

test("git's diff tells copies apart whose surroundings have changed", async () => {
  const block = (name) => `// ${name} first ${name} second ${name}\nroute(handler);\nnext(handler);\n`;
  const filler = (name) => code(name);
  const text = (names, top = "") => top + names.map((name, n) => filler(`f${n}`) + block(name)).join("");
  const project = Project.inGit({
    "a.ts": text(["a", "b", "c"])
      .replace(/export const f\d/g, "export const f")
      .replace(/"f\d/g, '"f'),
  });
  const { id } = await project.add("The second one.", "--anchor", "a.ts:23-24");
  project.write({ "a.ts": `// A new first line.\n${project.read("a.ts").replace(/\/\/ .*/g, "// Same.")}` });
  expect((await project.get(id)).anchors).toMatchObject([{ startLine: 24, endLine: 25, state: "moved" }]);
});

test("the successor of a memory whose code has gone starts at the nearest place, and is not stale", async () => {
  const project = Project.inGit({ "src/a.ts": code("a"), "src/b.ts": code("b") });
  const { id } = await project.add(
    "Old.",
    ...["src/a.ts#a3", "src/b.ts", "docs/later.md"].flatMap((anchor) => ["--anchor", anchor]),
  );
  project.write({ "src/a.ts": "export {};\n" }).git("rm", "-q", "src/b.ts");
  const { memory } = await project.run("supersede", id, "--with", "New.");
  expect(memory.anchors.map(({ path, state }) => `${path} ${state}`)).toEqual([
    "src/a.ts fresh",
    "src/ fresh",
    "docs/later.md missing",
  ]);
});
