import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openSession } from "../../../src/host/session";
import { timed } from "./figures";

export const git = (root, ...args) =>
  execFileSync("git", ["-c", "gc.auto=0", ...args], { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28 });

export function commitAll(root) {
  git(root, "add", "-A");
  git(root, "commit", "-qm", "Work");
}

export function identify(root) {
  git(root, "config", "user.name", "Bench");
  git(root, "config", "user.email", "bench@example.com");
}

/** A git repository with the memories in it, and the seconds that writing them took. */
export async function buildStore(root, data, memories, shape) {
  for (const file of data.files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), data.source(file));
  }
  git(root, "init", "-q", "-b", "main");
  identify(root);
  commitAll(root);

  const session = await openSession({ root, source: "bench", watched: true });
  for (const module of data.modules()) session.perform("addModule", module);
  // One in fifty has a history: it superseded another wording.
  const first = memories.map((memory, place) => (place % 50 ? memory : { ...memory, content: data.memory().content }));
  const milliseconds = await timed(() => {
    if (shape === "grown") for (const memory of first) session.perform("addMemory", memory);
    else {
      const text = first.map((memory) => JSON.stringify(memory)).join("\n");
      session.perform("importJsonl", { files: [{ path: "memories.jsonl", text }] });
    }
  });
  for (let place = 0; place < memories.length; place += 50) {
    const [{ id: oldId }] = session.store.recordsWithContent(first[place].content);
    session.perform("supersedeMemory", { oldId, content: memories[place].content });
  }
  const stored = session.store.count({});
  if (stored !== memories.length) throw new Error(`The store holds ${stored} of ${memories.length} memories.`);
  session.close();
  commitAll(root);
  return milliseconds / 1000;
}
