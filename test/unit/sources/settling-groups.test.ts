import { expect, test } from "vitest";
import { shop, STYLE } from "../support/slim";

test("a whole group of Review is settled at once, by the words of a choice", async () => {
  const project = await shop();
  const before = await project.listed();
  project.write({ "CLAUDE.md": `# Shop\n\n${STYLE}` });
  expect(await project.refusal("review", "settle-all", "rule files", "burn")).toContain('"Let it go", "Keep it"');
  expect((await project.run("review", "settle-all", "rule files", "keep")).settled).toHaveLength(before.length - 1);
  expect([await project.listed(), (await project.run("review")).items.filter(({ kind }) => kind === "source")]).toEqual(
    [before, []],
  );
});
