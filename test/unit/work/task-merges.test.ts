import { expect, test } from "vitest";
import { Project } from "../support/project";
import { addRefunds, feed, task } from "../support/work";

const review = async (project) => (await project.run("review")).items;

test("two branches that move one task merge the same either way, and Review settles it", async () => {
  const ada = Project.inGit();
  await task(ada, "add", "Refunds");
  await task(ada, "advance", "Refunds");
  ada.commit();
  const bo = ada.clone();
  await task(ada, "approve", "Refunds");
  await task(bo, "send-back", "Refunds", "--comment", "Too vague.");
  await task(bo, "update", "Refunds", "--priority", "important");
  ada.commit();
  bo.commit();
  ada.git("fetch", "-q", bo.root, "main");
  bo.git("fetch", "-q", ada.root, "main");
  for (const each of [ada, bo]) each.git("merge", "-q", "--no-edit", "FETCH_HEAD");

  const state = async (project) => ({
    ...(await project.run("task", "show", "Refunds")),
    items: await review(project),
  });
  const merged = await state(ada);
  expect(await state(bo)).toEqual(merged);
  expect(merged.task).toMatchObject({ stage: "PLAN", priority: "important" });
  expect((await feed(ada, "Refunds")).slice(2)).toEqual(["Ada approve", "Bo return: Too vague."]);
  expect(merged.items).toMatchObject([
    {
      kind: "concurrent-edit",
      choices: [
        { label: "PLAN", detail: "by Bo, in force now" },
        { label: "IMPLEMENT", detail: "by Ada" },
      ],
    },
  ]);
  await ada.run("review", "settle", merged.items[0].id, "2");
  ada.commit();
  bo.git("pull", "-q", "--no-rebase", "--no-edit");
  expect(await state(bo)).toMatchObject({ task: { stage: "IMPLEMENT" }, items: [] });
});

test("the same move on both branches leaves nothing to settle", async () => {
  const project = Project.inGit();
  await task(project, "add", "Refunds", "--stage", "implement");
  const advance = () => task(project, "advance", "Refunds");
  await project.diverge(advance, advance);
  expect([(await task(project, "show", "Refunds")).stage, await review(project)]).toEqual(["VALIDATE", []]);
});

test("a stage and a status are settled together", async () => {
  const project = Project.inGit();
  await task(project, "add", "Refunds", "--stage", "review");
  await project.diverge(
    async () => {
      await task(project, "approve", "Refunds");
      await task(project, "advance", "Refunds");
    },
    () => task(project, "send-back", "Refunds", "--comment", "No."),
  );
  const [item, ...others] = await review(project);
  expect([item.choices.map(({ label }) => label), others]).toEqual([["COMMIT, done", "IMPLEMENT, in progress"], []]);
  await project.run("review", "settle", item.id, "2");
  expect(await task(project, "show", "Refunds")).toMatchObject({ stage: "IMPLEMENT", status: "in_progress" });
  expect(await review(project)).toEqual([]);
});

test("a merge that closes a cycle of dependencies is listed in Review", async () => {
  const project = Project.inGit();
  for (const title of ["One", "Two"]) await task(project, "add", title);
  await project.diverge(
    () => task(project, "update", "One", "--depends-on", "Two"),
    () => task(project, "update", "Two", "--depends-on", "One"),
  );
  const [item, ...others] = await review(project);
  expect([item.kind, others]).toEqual(["cycle", []]);
  const choice = item.choices.findIndex(({ label }) => label === '"One" does not wait for "Two"');
  await project.run("review", "settle", item.id, String(choice + 1));
  expect((await project.run("task", "list")).tasks.map(({ status }) => status)).toEqual(["todo", "blocked"]);
  expect(await review(project)).toEqual([]);
});

test("no task is lost when a merge deletes its project, or puts two inside each other", async () => {
  const project = Project.inGit();
  await addRefunds(project);
  for (const title of ["One", "Two"]) await task(project, "add", title);
  await project.diverge(
    async () => {
      await project.run("project", "delete", "Payments");
      await task(project, "update", "One", "--parent", "Two");
    },
    async () => {
      await task(project, "add", "Late", "--milestone", "Beta");
      await task(project, "update", "Two", "--parent", "One");
    },
  );
  expect((await project.raw("task", "list")).out.match(/^\w{8} {2}\w+/gm)).toHaveLength(3);
  expect((await project.run("context", "--task", "One")).markdown).toContain("Title: One");
  expect((await project.database()).exec("SELECT count(*) FROM tasks")[0].values).toEqual([[3]]);
});
