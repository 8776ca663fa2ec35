import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Project } from "../support/project";

const IMAGE = ".holdfast/local/memory.db";

describe("memory.db", () => {
  test("plain SQL written for the data model runs on it", async () => {
    const project = new Project();
    const { id } = await project.add("Hello.", "--anchor", "src/**", "--max-age-days", "30", "--max-idle-days", "7");
    await project.run("module", "add", "m", "--file-pattern", "*.ts");
    await project.run("module", "pin", "m", id);
    const database = await project.database();
    const rows = (sql) => database.exec(sql)[0]?.values ?? [];

    expect(rows("PRAGMA integrity_check")).toEqual([["ok"]]);
    expect(
      rows(`SELECT p.id, i.anchors_json, i.ttl_policy_json, i.content_hash, i.access_count, m.selectors_json, m.priority, x.ordering
            FROM projects p JOIN memory_items i ON i.project_id = p.id
            JOIN module_memory_items x ON x.memory_id = i.id JOIN context_modules m ON m.id = x.module_id`),
    ).toEqual([
      [
        "0".repeat(32),
        '["src/**"]',
        '{"max_age_days":30,"max_idle_days":7}',
        "2d8bd7d9bb5f85ba643f0110d50cb506a1fe439e769a22503193ea6046bb87f7",
        0,
        '{"file_patterns":["*.ts"]}',
        5,
        0,
      ],
    ]);
    database.run(
      `INSERT INTO memory_items (id, project_id, type, content, content_hash) SELECT 'x', id, 'gotcha', 'c', 'h' FROM projects`,
    );
    expect(rows("SELECT status, confidence FROM memory_items WHERE id = 'x'")).toEqual([["candidate", 0.75]]);
    for (const edit of ["type = 'other'", "status = 'other'", "confidence = 2", "content_hash = 'same'"]) {
      expect(() => database.run(`UPDATE memory_items SET ${edit}`)).toThrow(/constraint failed/);
    }
    database.run("PRAGMA foreign_keys = ON; DELETE FROM projects");
    expect(
      rows("SELECT 1 FROM memory_items UNION SELECT 1 FROM context_modules UNION SELECT 1 FROM module_memory_items"),
    ).toEqual([]);
  });

  test("deletes still cascade after a save", async () => {
    const project = new Project();
    const session = await project.session();
    const { id } = session.perform("addMemory", { type: "gotcha", content: "A.", anchors: ["a/"], tags: ["t"] }).memory;
    expect(session.save()).toBeUndefined();
    session.perform("deleteMemories", { ids: [id] });
    session.save();
    expect((await project.database()).exec("SELECT 1 FROM memory_anchors UNION SELECT 1 FROM memory_tags")).toEqual([]);
  });

  test("opening reads only the change files that it lacks, or that were edited", async () => {
    const project = new Project();
    for (const content of ["A.", "B.", "C."]) await project.add(content);
    const image = readFileSync(project.path(IMAGE));
    await project.add("D.");
    writeFileSync(project.path(IMAGE), image);
    const [edited] = project.filesHolding("B.", ".holdfast/journal");
    project.write({ [edited]: project.read(edited).replace("B.", "X.") });

    const session = await project.session();
    expect(
      session
        .perform("listMemories", {})
        .memories.map(({ content }) => content)
        .sort(),
    ).toEqual(["A.", "C.", "D.", "X."]);
    expect(session.store.filesRead).toBe(2);
  });

  test("a read of a current store does not write it again", async () => {
    const project = new Project();
    await project.add("A.");
    const { ino } = statSync(project.path(IMAGE));
    await project.listed();
    expect(statSync(project.path(IMAGE)).ino).toBe(ino);
  });

  const withVersion = (version) => (image) => (image.writeUInt32BE(version, 60), image);
  test.each([
    ["missing", () => undefined],
    ["empty", () => ""],
    ["cut short", (image) => image.subarray(0, 9000)],
    ["not a database", () => "x".repeat(5000)],
    ["changed in one word", (image) => Buffer.from(image.toString("latin1").replaceAll("Truth", "Trick"), "latin1")],
    ["older", withVersion(0)],
  ])("one that is %s is rebuilt", async (_, damage) => {
    const project = Project.inGit();
    await project.add("Truth.");
    const damaged = damage(readFileSync(project.path(IMAGE)));
    if (damaged === undefined) rmSync(project.path(IMAGE));
    else writeFileSync(project.path(IMAGE), damaged);
    expect(await project.listed()).toEqual(["Truth."]);
    expect((await project.database()).exec("SELECT content FROM memory_items")[0].values).toEqual([["Truth."]]);
  });

  test("a newer one is left alone", async () => {
    const project = new Project();
    await project.add("A.");
    const newer = withVersion(999)(readFileSync(project.path(IMAGE)));
    writeFileSync(project.path(IMAGE), newer);
    await project.add("B.");
    expect(await project.listed()).toEqual(["A.", "B."]);
    expect(readFileSync(project.path(IMAGE)).equals(newer)).toBe(true);
  });
});
