// Runs inside the extension host, where vitest cannot. harness/host-suite.ts asks it for one case at a time.
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { config } from "./config";
import { runCleanups } from "./support/cleanup";
import { api, startExtension } from "./support/extension";
import { assertAllAnswered, resetPrompts, scriptedPrompts } from "./support/prompts";
import { openFreshSample, resetWindow } from "./support/workspace";

/** Shorter than vitest's own, so that each request gets its reply. */
const CASE_TIMEOUT = 100_000;

export interface CaseInfo {
  name: string;
  needs?: "chat" | "embedding model";
}

export interface CaseResult {
  error?: string;
}

const cases = new Map<string, CaseInfo & { body: () => Promise<void> }>();

/** Each case starts with a fresh copy of the sample workspace, and no tab open. */
export function test(name: string, body: () => Promise<void>, needs?: CaseInfo["needs"]): void {
  if (cases.has(name)) throw new Error(`Two cases are named "${name}".`);
  cases.set(name, { name, body, needs });
}

export function chatTest(name: string, body: () => Promise<void>): void {
  test(name, body, "chat");
}

export async function run(): Promise<void> {
  await startExtension();
  api.replacePrompts(scriptedPrompts);
  api.idleJobs.stopTimers();

  const socket = connect(config.port, "127.0.0.1");
  const reply = (value: CaseInfo[] | CaseResult) => socket.write(`${JSON.stringify(value)}\n`);
  reply([...cases.values()]);
  for await (const name of createInterface({ input: socket })) {
    reply(
      await withTimeout(runCase(name)).then(
        () => ({}),
        (error) => ({ error: error instanceof Error ? error.stack : inspect(error) }),
      ),
    );
  }
}

async function runCase(name: string): Promise<void> {
  await resetWindow();
  resetPrompts();
  await openFreshSample();
  try {
    await cases.get(name).body();
    await api.waitUntilIdle();
    assertAllAnswered();
  } finally {
    await runCleanups();
  }
}

function withTimeout(work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("The case did not finish.")), CASE_TIMEOUT);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
