import { workerData } from "node:worker_threads";
import { messageOf } from "../../core/base/errors";
import type { Found, MatchJob, MatchResult } from "../../core/ports/matcher";
import type { MatcherThreadData } from "./protocol";

// Guards' patterns run on this thread, one file at a time.

const { port, answered } = workerData as MatcherThreadData;
let queue = Promise.resolve();

port.on("message", (job: MatchJob) => {
  queue = queue.then(() => match(job)).then((found) => answer({ found }), fail);
});
// A panic in WebAssembly rejects no promise.
process.on("uncaughtException", fail);

function answer(result: MatchResult): void {
  port.postMessage(result);
  Atomics.add(answered, 0, 1);
  Atomics.notify(answered, 0);
}

function fail(error: unknown): void {
  answer({ failure: `Matching failed: ${messageOf(error)}` });
}

/** Each engine is loaded when a guard first needs it. */
async function match({ text, language, guards }: MatchJob): Promise<Found[]> {
  const patternsOf = (kind: string) => guards.flatMap((guard) => (guard.kind === kind && guard.pattern) || []);
  const [code, lines] = [patternsOf("forbid"), patternsOf("forbid-text")];
  const inCode = language && code.length > 0 ? await (await import("./code")).matchCode(language, text, code) : [];
  const inLines = lines.length > 0 ? (await import("./text")).matchLines(text, lines) : [];
  return guards.map(({ kind }) => (kind === "forbid" ? inCode : inLines).shift() ?? { spans: [] });
}
