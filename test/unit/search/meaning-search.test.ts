import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Model } from "../../../src/host/model/model";
import { writeConfig } from "../../../src/host/user/config";
import { connect } from "../support/agent";
import { MODEL_SCRIPT, modelFolders, modelUnavailable, withModel } from "../support/model";
import { BUILT_CLI, Project } from "../support/project";

const MONEY = "Amounts are whole cents, never floats.";
const LOGIN = "Sessions expire after thirty idle minutes.";
const OTHERS = ["`retryCount` starts at zero.", "`retryLimit` caps how often we retry, and the count of retries."];
const PARAPHRASE = "users get logged out while away";

async function stocked() {
  const project = Project.inGit();
  await project.importLines([MONEY, LOGIN, ...OTHERS].map((content) => ({ type: "decision", content })));
  return project;
}

const built = (project, ...args) =>
  spawnSync(process.execPath, [BUILT_CLI, "-C", project.root, ...args], { encoding: "utf8" });
const found = (session, query, more = {}) => session.perform("searchMemories", { query, ...more }).memories;
const vectorFiles = (project) => project.files(".holdfast/local/vectors");

describe.skipIf(modelUnavailable)("with the model", () => {
  test("a paraphrase is found, an identifier wins, and an unrelated question gets nothing", async () => {
    const project = await stocked();
    expect(found(await project.session(), PARAPHRASE)).toEqual([]);
    const session = await project.session({ model: withModel() });
    expect(found(session, PARAPHRASE)[0]).toMatchObject({
      content: LOGIN,
      foundBy: ["meaning"],
      reasons: ["is close in meaning"],
    });
    expect(found(session, "idle sessions")[0].foundBy).toEqual(["words", "meaning"]);
    expect(found(session, "retryCount")[0].content).toBe(OTHERS[0]);
    expect(found(session, PARAPHRASE, { type: "gotcha" })).toEqual([]);
    expect(found(session, "how do I bake sourdough bread")).toEqual([]);

    const packed = (question) => {
      const { included, memories } = session.perform("assemblePack", { question });
      return memories.filter(({ id }) => included.some((each) => each.id === id && /meaning/.test(each.reason)));
    };
    expect(packed("How long until a login times out?").map(({ content }) => content)).toEqual([LOGIN]);
    expect(packed("Who won the world cup?")).toEqual([]);
  });

  test("a one-off CLI call and a new MCP server give full results", async () => {
    writeConfig({ model: modelFolders });
    const { stdout, stderr } = built(await stocked(), "search", PARAPHRASE, "--json");
    expect([JSON.parse(stdout).memories[0].content, stderr]).toEqual([LOGIN, ""]);
    const agent = await connect((await stocked()).root);
    expect((await agent.call("search_memories", { query: PARAPHRASE })).memories[0].content).toBe(LOGIN);
  });

  test("a process that may not wait covers by words what has no vector yet", async () => {
    const model = withModel({ mayWait: false });
    const session = await (await stocked()).session({ model });
    await model.load();
    expect(found(session, "cents")).toMatchObject([{ content: MONEY, foundBy: ["words"] }]);
    expect(session.embedded()).toEqual({ embedded: 0, memories: 4 });
    await session.embed();
    expect(found(session, PARAPHRASE)[0].content).toBe(LOGIN);
  });

  test("each text is embedded once, and damage costs only the vectors that it hits", async () => {
    const project = await stocked();
    const model = withModel();
    await (await project.session({ model })).embed();
    const path = project.path(vectorFiles(project)[0]);
    const { size } = statSync(path);
    await (await project.session({ model })).embed();
    expect(statSync(path).size).toBe(size);

    const bytes = readFileSync(path);
    bytes[100] ^= 1;
    writeFileSync(path, bytes);
    appendFileSync(path, bytes.subarray(0, 50));
    const session = await project.session({ model });
    expect(session.embedded().embedded).toBe(3);
    await session.embed();
    expect((await project.session({ model })).embedded().embedded).toBe(4);
    expect(project.git("status", "--short", ".holdfast/local")).toBe("");
  });

  test("forgetting a memory erases its vector, also while the model is off, and keeps the rest", async () => {
    const project = await stocked();
    const model = withModel();
    const session = await project.session({ model });
    await session.embed();
    const sizes = () => vectorFiles(project).map((name) => statSync(project.path(name)).size);
    const [before] = sizes();
    writeConfig({ model: undefined });
    await project.run("forget", "--yes", found(session, "cents")[0].id);
    expect(sizes()).toEqual([(before / 4) * 3]);
    writeConfig({ model: modelFolders });
    expect(session.embedded()).toEqual({ embedded: 3, memories: 3 });
  });

  test("a folder's model is turned on and off, and the folder stays", async () => {
    const project = await stocked();
    const status = (...args) => JSON.parse(built(project, "model", ...args, "--json").stdout);
    expect(status("install", modelFolders.embedder)).toMatchObject({ on: true, embedded: 4, memories: 4 });
    expect(status("remove")).toMatchObject({ on: false, model: null });
    expect(statSync(modelFolders.embedder).isDirectory()).toBe(true);
  });

  test("evidence is found by meaning, with its lines", async () => {
    const notes =
      "# Billing\n\nInvoices go out monthly.\n\n# Access\n\nA session ends after half an hour of inactivity.\n";
    const project = Project.inGit({ "notes.md": notes });
    await project.run("evidence", "add", "notes.md");
    const session = await project.session({ model: withModel() });
    expect(session.perform("searchEvidence", { query: PARAPHRASE }).evidence).toMatchObject([
      { path: "notes.md", startLine: 5, endLine: 7, foundBy: ["meaning"] },
    ]);
  });
});

describe("without a working model", () => {
  const broken = () => new Project().write({ "model.onnx": "not a graph", "tokenizer.json": "{}" }).root;

  test("search goes by words, and says so once", async () => {
    const project = await stocked();
    expect((await project.raw("search", "cents")).error).toContain("holdfast model install");
    expect(await project.raw("search", "cents")).toMatchObject({ error: "", out: expect.stringContaining(MONEY) });
  });

  test("one that fails to load is named once, and all else works", async () => {
    const project = await stocked();
    writeConfig({ model: { embedder: broken() } });
    const failures = [];
    const model = new Model({ script: MODEL_SCRIPT, mayWait: true, failed: (message) => failures.push(message) });
    const session = await project.session({ model });
    for (const query of ["cents", "floats"]) expect(found(session, query)[0].content).toBe(MONEY);
    expect(session.perform("addMemory", { type: "gotcha", content: "Yen have no cents." }).duplicate).toBe(false);
    model.stop();
    expect(failures).toEqual([expect.stringContaining("cannot be used")]);
    const said = [1, 2].map(() => built(project, "search", "cents", "--json").stderr);
    expect(said).toEqual([expect.stringContaining("cannot be used"), ""]);
  });

  test("a folder that holds no usable model is refused", async () => {
    const project = await stocked();
    expect(built(project, "model", "install", ".").stderr).toContain("needs a tokenizer.json");
    expect(built(project, "model", "install", broken())).toMatchObject({ status: 2, stdout: "" });
    expect((await project.run("model", "status")).model).toBeNull();
  });
});
