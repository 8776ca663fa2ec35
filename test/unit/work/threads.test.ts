import { expect, test } from "vitest";
import { connect } from "../support/agent";
import { Project } from "../support/project";

test("an agent resumes after a restart, from any checkpoint, and learns which memories changed", async () => {
  const project = Project.inGit();
  const [redis, edited, kept] = [
    await project.add("Use Redis."),
    await project.add("Doors creak."),
    await project.add("Kept."),
  ];
  project.commit();
  const before = await connect(project.root);
  await before.call("get_context");
  const proposed = await before.call("store_memory", { type: "gotcha", content: "Owls nest here." });
  const { thread } = await before.call("save_checkpoint", {
    goal: "Move the pelicans",
    state: { step: 1 },
    files: [project.path("a.ts")],
  });
  expect(proposed.memory.provenance.thread).toBe(thread);
  await before.call("save_checkpoint", {
    progress: "Half are moved",
    nextSteps: ["The rest"],
    memories: [kept.id.slice(0, 8)],
  });
  await before.client.close();
  expect(project.git("status", "--porcelain")).toBe("");
  expect([
    (await project.run("search", "pelicans")).memories,
    (await project.run("context", "pelicans")).markdown.includes("pelicans"),
  ]).toEqual([[], false]);

  const valkey = (await project.run("supersede", redis.id, "--with", "Use Valkey.")).memory;
  await project.run("update", edited.id, "--content", "Doors squeak.");
  const after = await connect(project.root);
  const latest = await after.call("resume_thread");
  expect(latest.checkpoint).toMatchObject({ number: 2, goal: "Move the pelicans", nextSteps: ["The rest"] });
  expect(latest.changed).toHaveLength(2);
  expect(latest.changed).toContainEqual({
    id: redis.id,
    fate: "superseded",
    current: [expect.objectContaining({ id: valkey.id })],
  });
  expect(latest.text).toMatch(/has been superseded. What holds now:\n.*Use Valkey/);
  expect(latest.text).toMatch(/has been edited. What holds now:\n.*Doors squeak/);
  expect((await after.call("resume_thread", { thread: thread.slice(0, 8), checkpoint: 1 })).checkpoint).toMatchObject({
    state: { step: 1 },
    files: ["a.ts"],
  });
  expect(await after.call("save_checkpoint", { progress: "Again" })).toMatchObject({
    thread,
    checkpoint: { number: 3 },
  });
  expect((await after.call("save_checkpoint", { goal: "Something else" })).thread).not.toBe(thread);
  expect(await after.failure("resume_thread", { thread, checkpoint: 9 })).toMatch(/1 to 3/);
});

test("a checkpoint is bounded, and needs a goal to start a thread", async () => {
  const project = new Project();
  const agent = await connect(project.root);
  expect(await agent.failure("resume_thread")).toMatch(/no thread/);
  expect(await agent.failure("save_checkpoint", { progress: "x" })).toMatch(/needs a goal/);
  expect(await agent.failure("save_checkpoint", { goal: "x", state: { a: "x".repeat(9000) } })).toMatch(
    /limit is 8,192/,
  );
  expect(await agent.failure("save_checkpoint", { goal: "x", nextSteps: Array(21).fill("x") })).toMatch(
    /nextSteps.*20/,
  );
  expect(project.files()).toEqual([]);
});

test("people list, read and delete threads, and old ones are pruned", async () => {
  const project = Project.inGit();
  const save = async (goal, daysAgo) =>
    (await project.session({ now: () => new Date(Date.now() - daysAgo * 86_400_000) })).perform("saveCheckpoint", {
      goal,
    }).thread;
  await save("Ancient", 31);
  const recent = await save("Recent", 29);
  await save("Today", 0);
  expect((await project.run("thread")).threads.map(({ goal }) => goal)).toEqual(["Today", "Recent"]);
  expect((await project.raw("thread", "show", recent.slice(0, 8))).out).toContain("Goal: Recent");
  await project.run("thread", "delete", recent);
  expect(project.filesHolding("Recent", ".git")).toEqual([]);
});

test("forgetting a memory erases the notes that used or quote it, also for a teammate", async () => {
  const project = Project.inGit();
  const { id } = await project.add("The door code is pelican.");
  project.commit();
  const teammate = project.clone();
  (await project.session()).perform("saveCheckpoint", { goal: "It says: The door code is pelican." });
  (await teammate.session()).perform("saveCheckpoint", { goal: "Try pelican on the door", memories: [id] });
  await project.run("forget", "--yes", id);
  project.commit();
  teammate.git("pull", "-q");
  for (const each of [project, teammate]) {
    expect((await each.run("thread")).threads).toHaveLength(1);
    expect(each.filesHolding("pelican", ".git/holdfast")).toEqual([]);
  }
});

test("forgetting keeps what a checkpoint says in other words, and that it is finished", async () => {
  const project = Project.inGit();
  const { id } = await project.add('The "door" code is pelican.');
  project.commit();
  const teammate = project.clone();
  const notes = {
    goal: "Open the shop",
    progress: 'Read: The "door" code is pelican. Then left.',
    nextSteps: ["Try Pelicans twice", "Sweep"],
    state: { step: 3, tried: ["pelican"] },
    finished: true,
    memories: [id],
  };
  const sessions = [await project.session(), await teammate.session()];
  const threads = sessions.map((session) => session.perform("saveCheckpoint", notes).thread);
  await project.run("forget", "--yes", id);
  project.commit();
  teammate.git("pull", "-q");
  const [own, other] = sessions.map(
    (session, place) => session.perform("getThread", { id: threads[place] }).thread.checkpoints[0],
  );
  expect(own).toMatchObject({
    goal: "Open the shop",
    progress: "Read: … Then left.",
    nextSteps: ["Try … twice", "Sweep"],
    finished: true,
    memories: [],
  });
  expect(own.state).toEqual({ step: 3 });
  // The teammate's clone never has the text and the tombstone together.
  expect([other.goal, other.nextSteps, other.finished]).toEqual([undefined, [], true]);
});
