import { expect, test } from "vitest";
import { Project } from "../support/project";

const consolidate = async (project) => (await project.run("consolidate")).proposals;

test("near-duplicates become one proposal, whose memory keeps all that they had", async () => {
  const project = Project.inGit({ "a/x": "", "b/x": "" });
  const first = await project.add("Always round invoice totals after summing.", "--anchor", "a/", "--tag", "money");
  await project.run("module", "add", "Money");
  await project.run("module", "pin", "Money", first.id);
  await project.add(first.content, "--private", "--tag", "secret-tag");
  project.identify("Bo");
  const second = await project.add(
    "Round invoice totals only after summing. Auditors compare each cent.",
    "--anchor",
    "b/",
    "--priority",
    "critical",
  );
  await project.add("Owls nest in the barn.");
  project.commit();

  const [proposal, ...rest] = await consolidate(project);
  expect([rest, await consolidate(project), project.git("status", "--porcelain")]).toEqual([[], [], ""]);
  expect(await project.applying("a/x")).toContain(first.content);
  expect((await project.run("review")).items).toMatchObject([{ id: proposal.id, agent: "consolidation" }]);

  const [merged] = (await project.run("approve", proposal.id)).memories;
  expect(merged).toMatchObject({
    id: proposal.id,
    content: second.content,
    priority: "critical",
    tags: ["money", "secret-tag"],
  });
  expect(merged.anchors.map(({ path }) => path).sort()).toEqual(["a/", "b/"]);
  expect(merged.provenance.mergedFrom).toMatchObject([
    { id: second.id, author: "Bo" },
    { id: first.id, author: "Ada" },
  ]);
  expect(await project.get(first.id)).toMatchObject({ status: "deprecated", supersededBy: merged.id });
  expect((await project.run("module", "list")).modules[0].pins).toContain(merged.id);
  expect([await consolidate(project), (await project.run("review")).items]).toEqual([[], []]);
  expect([await project.listed(), project.filesHolding("secret-tag", ".holdfast/journal")]).toEqual([
    ["Owls nest in the barn.", second.content],
    [],
  ]);
});

test("a memory that is in a conflict is merged with no other", async () => {
  const project = new Project();
  for (const content of ["Sessions last 30 minutes.", "A session always lasts 30 minutes."]) await project.add(content);
  const [proposal] = await consolidate(project);
  await project.add("Sessions last 45 minutes.");
  expect(await project.refusal("approve", proposal.id)).toMatch(/in conflict, so it is not merged/);
  expect(await consolidate(project)).toEqual([]);
  expect((await project.get(proposal.id)).proposal.state).toBe("withdrawn");
});

test("fifty copies of one rule are one group", async () => {
  const project = new Project();
  const openings = [
    "",
    "Always ",
    "Please ",
    "You must ",
    "We ",
    "Remember: ",
    "Note: ",
    "Important: ",
    "Rule: ",
    "Be sure to ",
  ];
  const endings = [".", "!", " please.", ", always.", ""];
  const copies = openings.flatMap((opening) =>
    endings.map((ending) => `${opening}run the database migrations before starting the server${ending}`),
  );
  await project.importLines(copies.map((content) => ({ type: "gotcha", content })));
  expect((await consolidate(project)).map(({ proposal }) => proposal.targets.length)).toEqual([50]);
  await project.run("approve", "--from", "consolidation");
  expect(await project.listed()).toHaveLength(1);
});

test.each([
  ["Upload requests time out after 30 seconds.", "Upload requests time out after 90 seconds."],
  ["Invoices are kept in the private archive bucket.", "Avatars are kept in the private archive bucket."],
  ["Never log addresses or passwords in request handlers.", "Never log addresses or tokens in request handlers."],
  ["The nightly export is written to the archive in Parquet.", "The nightly export is written to the archive in Avro."],
  ["The scheduler wakes the worker.", "The worker wakes the scheduler."],
  ["The scheduler calls the worker.", "The scheduler is called by the worker."],
  ["Always retry failed payment webhooks.", "Never retry failed payment webhooks."],
  ["Calls to Stripe need an idempotency key header.", "All calls to Adyen need an idempotency key header."],
])("are not merged: %s / %s", async (...contents) => {
  const project = new Project();
  await project.importLines(contents.map((content, index) => ({ type: "gotcha", content, anchors: [`${index}/`] })));
  expect(await consolidate(project)).toEqual([]);
});

test("a private memory is not merged with a shared one, a rejected merge stays apart, and an outdated one goes", async () => {
  const project = new Project().write({ "b/x": "" });
  const wordings = [
    "Always round invoice totals after summing.",
    "Round invoice totals only after summing.",
    "Round the invoice totals after summing!",
  ];
  await project.add(wordings[0]);
  await project.add(wordings[1], "--private");
  expect(await consolidate(project)).toEqual([]);
  const third = await project.add(wordings[2]);
  const [outdated] = await consolidate(project);
  await project.run("update", third.id, "--anchor", "b/");
  expect(await project.refusal("approve", outdated.id)).toMatch(/has changed since/);
  const [fresh] = await consolidate(project);
  expect([fresh.anchors.length, (await project.get(outdated.id)).proposal.state]).toEqual([1, "withdrawn"]);
  await project.run("reject", fresh.id);
  await project.run("verify", third.id);
  expect([await consolidate(project), (await project.run("review")).items]).toEqual([[], []]);
});

test("a comparison in steps finds what one in a piece does, also when the store changes on the way", async () => {
  const subjects = ["invoice totals", "refund amounts", "tax rates", "shipping fees"];
  const project = Project.inGit();
  await project.importLines([
    ...subjects.flatMap((subject) => [
      { type: "gotcha", content: `Always round ${subject} after summing.` },
      { type: "gotcha", content: `Round ${subject} only after summing.` },
    ]),
    { type: "decision", content: "Sessions last 30 minutes." },
  ]);
  const session = await project.session();
  const step = () => session.perform("consolidate", { milliseconds: 0 }).remaining;
  expect([step(), step(), step()]).toEqual([8, 7, 6]);
  await project.importLines([{ type: "decision", content: "Sessions last 45 minutes." }]);
  expect(Array.from({ length: 7 }, step)).toEqual([6, 5, 4, 3, 2, 1, 0]);

  const findings = () => {
    const { compared, conflicts, repeats } = JSON.parse(project.read(".holdfast/local/findings.json"));
    return [compared, conflicts, repeats].map((list) => list.map(String).sort());
  };
  const inSteps = findings();
  project.write({ ".holdfast/local/findings.json": "" });
  await consolidate(project);
  expect(inSteps).toEqual(findings());
  expect(inSteps.map(({ length }) => length > 0)).toEqual([true, true, true]);
});

test.each([
  ["Delete rows where age > limit.", "Delete rows where age < limit."],
  ["Compare ids with ==.", "Compare ids with ===."],
  ["Pin versions with ^ in the manifest.", "Pin versions with ~ in the manifest."],
  ["Quote strings with ' in scripts.", 'Quote strings with " in scripts.'],
  ["Refunds stop at $100.", "Refunds stop at €100."],
  ["Load samples from /fixtures.", "Load samples from ../fixtures."],
  ["Never commit lockfiles for libraries.", "Never commit lockfiles for libraries - except in the CLI package."],
  ["Use the cached logo, otherwise fetch it.", "Use the cached logo, otherwise fail."],
  ["Squash commits when merging. Delete the branch.", "Squash commits when merging. Keep old ones around forever."],
  ["Name the header `userId`.", "Name the header `user_id`."],
  ["Table names look like `order`.", "Table names look like `orders`."],
  ["Send the receipt to the customer.", "Send the receipt by the customer."],
  [`Keep ${"very ".repeat(130)}old logs.`, `Keep ${"very ".repeat(130)}new logs.`],
])("more than wording differs, so nothing is merged: %s", async (...contents) => {
  const project = new Project();
  await project.add(contents[0]);
  const { similar } = await project.run("add", contents[1], "--type", "decision");
  expect([await consolidate(project), JSON.stringify(similar)]).toEqual([[], expect.not.stringContaining("wording")]);
});
