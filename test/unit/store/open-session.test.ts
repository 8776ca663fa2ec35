// A process that stays open keeps much of what it has read. It must answer as one that has just started does.
import * as fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSession } from "../../../src/host/session";
import { age, code, FILES, note } from "../support/aged";
import { Project } from "../support/project";
import { seeded } from "../support/random";

const IMAGE = ".holdfast/local/memory.db";
const WORDS = "retry retries gateway cache cached queue index token invoice tenant limit never always lock".split(" ");

test.each(Array.from({ length: Number(process.env.HOLDFAST_SEEDS ?? 1) }, (_, seed) => seed))(
  "an open session answers as a new one, whatever happens (seed %i)",
  async (seed) => {
    const { below, chance, pick } = seeded(seed);
    const project = Project.inGit(Object.fromEntries(FILES.map((file) => [file, code(file)])));
    const [open, other] = [await project.session(), await project.session()];
    const text = () => `${pick(["Use", "Never use"])} ${[0, 1, 2].map(() => pick(WORDS)).join(" ")} w${below(400)}.`;
    const anchors = () =>
      pick([[], [pick(FILES)], [`${pick(FILES)}:2-3`], ["src/api/"], ["src/db/*.sql"], ["**/a.ts"]]);
    const id = () => pick(open.store.ports.memories.list({ includeSuperseded: true }, 30).memories)?.id ?? "0";
    const lines = (count) => Array.from({ length: count }, () => JSON.stringify(note(text()))).join("\n");
    const actions = [
      () => ["addMemory", note(text(), { anchors: anchors(), priority: pick(["normal", "critical"]) })],
      () => ["addMemory", note(text(), { anchors: anchors(), keepBoth: true, private: chance(0.3) })],
      () => ["addMemory", note(text(), { agent: "robot", namespace: pick(["rules", "agent/robot", "agent/other"]) })],
      () => ["supersedeMemory", { oldId: id(), content: text() }],
      () => ["supersedeMemory", { oldId: id(), newId: id() }],
      () => ["updateMemory", { id: id(), content: text(), anchors: anchors() }],
      () => [pick(["deleteMemories", "deprecateMemories", "verifyMemories"]), { ids: [id()] }],
      () => ["approveProposals", { ids: open.store.ports.proposals.waiting().map((proposal) => proposal.id) }],
      () => ["importJsonl", { files: [{ path: "a.jsonl", text: lines(pick([3, 3, 130])) }] }],
    ];
    const edits = [
      (file) => project.write({ [file]: `// A new first line.\n${code(file)}` }),
      (file) => project.write({ [file]: code(file) }),
      (file) => fs.rmSync(project.path(file), { force: true }),
      (file) => project.write({ [file.replace("src/", "lib/")]: code(file) }),
    ];
    open.perform("addModule", { name: "api", filePatterns: ["src/api/**"], memoryTypes: ["gotcha"] });

    let written = 0;
    for (let step = 0; step < 40; step++) {
      try {
        pick([open, open, other]).perform(...pick(actions)());
        written++;
      } catch (error) {
        if (error.code !== "invalid" && error.code !== "not-found") throw error;
      }
      if (chance(0.3)) pick(edits)(pick(FILES));
      if (chance(0.3)) expect(open.save()).toBeUndefined();
      if (chance(0.3)) fs.rmSync(project.path(IMAGE), { force: true });
      age(project);
      const query = `${pick(WORDS)} ${pick(WORDS).slice(0, 4)}`;
      const questions = [
        ["searchMemories", { query, limit: 5, includeProposals: chance(0.5), reader: "robot" }],
        ["searchMemories", { query: `w${below(40)}`, includeSuperseded: chance(0.5) }],
        ["memoriesFor", { file: pick(FILES) }],
        ["assemblePack", { files: [pick(FILES)], question: query, budget: 300, preview: true }],
      ];
      const fresh = await openSession({ root: project.root, source: "test", quickStart: chance(0.5) });
      for (const question of questions) expect(open.perform(...question)).toEqual(fresh.perform(...question));
      fresh.store.close();
    }
    expect(written).toBeGreaterThan(25);
  },
);

test("a copy that was pasted into a known file some seconds before a write is not taken for a move", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const [a, b, c] = FILES;
  const project = Project.inGit(Object.fromEntries(FILES.map((file) => [file, code(file)])));
  const session = await project.session();
  session.perform("addMemory", note("Warms the caches.", { anchors: [`${c}:1-3`] }));
  const copied =
    "export function renew(lease) {\n  const next = lease.extend(60);\n  audit(next, lease);\n  return next;\n}\n";
  project.write({ [a]: copied, [b]: code(b) + copied });
  vi.advanceTimersByTime(6000);
  session.perform("addMemory", note("Not atomic.", { anchors: [`${a}:1-5`] }));
  project.write({ [a]: "export {};\n" });
  expect(await project.applying(b)).toEqual([]);
});
