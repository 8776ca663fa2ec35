import { expect, test } from "vitest";
import { Project } from "../support/project";

const many = (amount, line) => Array.from({ length: amount }, (_, n) => ({ type: "gotcha", ...line(n) }));

test("a file's view keeps the most important and what hovers on a line, and counts them all", async () => {
  const project = Project.inGit({ "a.ts": "export const limit = 10;\n" });
  await project.importLines([
    ...many(400, (n) => ({ content: `Everywhere ${n}.` })),
    ...many(200, (n) => ({ content: `Here ${n}.`, anchors: ["a.ts"], priority: n === 150 ? "critical" : "important" })),
    { type: "gotcha", content: "On its line.", anchors: ["a.ts:1"] },
  ]);
  const view = (await project.session()).perform("viewFile", { file: "a.ts" });
  expect(view).toMatchObject({ particular: { total: 201, byType: "201 gotchas" }, projectWide: 400 });
  expect(view.sections.map(({ ids, total }) => [ids.length, total])).toEqual([
    [50, 201],
    [50, 400],
  ]);
  expect(view.memories).toHaveLength(101);
  expect(view.memories[0].content).toBe("Here 150.");
  expect(view.memories.map(({ content }) => content)).toContain("On its line.");
});

test("a brief pack has the same text, and only the first of the memories that were left out", async () => {
  const project = Project.inGit();
  await project.importLines(many(500, (n) => ({ content: `Fact ${n}.` })));
  const session = await project.session();
  const whole = session.perform("assemblePack", { budget: 200, preview: true });
  const brief = session.perform("assemblePack", { budget: 200, preview: true, brief: true });
  expect(brief).toMatchObject({ markdown: whole.markdown, omitted: whole.omitted });
  expect([whole.memories.length, brief.memories.length]).toEqual([500, 200 + whole.included.length]);
});

test("Review's view cuts a long group, and an item past the cut can still be found", async () => {
  const project = Project.inGit();
  await project.importLines(many(130, (n) => ({ content: `Lost ${n}.`, anchors: [`gone/${n}/*.ts`] })));
  const session = await project.session();
  const last = session.perform("listReview", {}).items.findLast(({ kind }) => kind === "stale");
  const group = session.perform("viewReview", {}).groups.find(({ items }) => items[0].kind === "stale");
  expect([group.items.length, group.total]).toEqual([100, 130]);
  expect(session.perform("findReviewItem", { id: last.id }).item).toMatchObject(last);
});
