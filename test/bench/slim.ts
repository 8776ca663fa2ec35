// Replays the commits that corrected a rule of a top-level file. After `slim`, does Claude Code still get that rule when it
// reads the changed files, and how much does it get in all?
// Usage: slim.ts <folder> [commits.jsonl], where the folder holds each clone as owner+name/repo.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { printReplay } from "./checkout";

/** A text has a corrected line if it has this many of the line's letters in a row. */
const RUN = 30;

const [clones, cases = "test/fixtures/relevance/commits.jsonl"] = process.argv.slice(2);
const commits = readFileSync(cases, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .filter(({ corrected: [place] }) => place && !place.includes("/"));

const lettersOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const median = (numbers) => Math.round(100 * numbers.toSorted((a, b) => a - b)[numbers.length >> 1]);

/** What the hooks say in a conversation that reads some files. */
function told(cwd, prompt, files) {
  const session_id = randomUUID();
  const events = [
    { hook_event_name: "SessionStart" },
    { hook_event_name: "UserPromptSubmit", prompt },
    ...files.map((file_path) => ({ hook_event_name: "PostToolUse", tool_name: "Read", tool_input: { file_path } })),
  ];
  const answers = events.map((event) => {
    const input = JSON.stringify({ session_id, cwd, ...event });
    const output = execFileSync(process.execPath, ["dist/cli.js", "hook", "claude-code"], { input, encoding: "utf8" });
    return JSON.parse(output || "{}").hookSpecificOutput?.additionalContext ?? "";
  });
  return answers.join("");
}

function replay(checkout, { commit, corrected, code }) {
  const [file, line] = corrected[0].split(":");
  checkout.clearStore();
  checkout.switchTo(checkout.resolve(`${commit}^`));
  const read = () => readFileSync(join(checkout.root, file), "utf8");
  const ids = () => JSON.stringify(checkout.holdfast("list", "--limit", "100000").memories.map(({ id }) => id));
  const files = code.filter((path) => existsSync(join(checkout.root, path)));
  const seen = () => read() + told(checkout.root, checkout.git("log", "-1", "--format=%s", commit), files);
  checkout.holdfast("import");
  const [before, idsBefore, seenBefore] = [read(), ids(), seen()];
  checkout.holdfast("slim", file, "--yes");
  const [after, idsAfter, seenAfter] = [read(), ids(), seen()];
  checkout.holdfast("slim", file, "--undo", "--yes");
  const runs = lettersOf(before.split("\n")[line - 1]).match(new RegExp(`.{${RUN}}`, "g")) ?? [];
  return {
    isReached: runs.some((run) => lettersOf(seenAfter).includes(run)),
    isExact: idsAfter === idsBefore && read() === before,
    shares: [after, seenBefore, seenAfter].map(({ length }) => length / before.length),
  };
}

const rowOf = (results) => ({
  commits: results.length,
  reached: results.filter(({ isReached }) => isReached).length,
  "ids kept, and undone": results.filter(({ isExact }) => isExact).length,
  "file, %": median(results.map(({ shares }) => shares[0])),
  "with hooks before, %": median(results.map(({ shares }) => shares[1])),
  "with hooks after, %": median(results.map(({ shares }) => shares[2])),
});

printReplay(clones, commits, replay, rowOf);
