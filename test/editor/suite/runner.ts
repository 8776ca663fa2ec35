// Runs inside the extension host, where vitest cannot. suite.test.ts reads the report and presents it.
import { renameSync, writeFileSync } from "node:fs";
import { inspect } from "node:util";

export interface SuiteConfig {
  cliPath: string;
  nodePath: string;
  reportPath: string;
  filter: string;
  caseTimeout: number;
}

export interface CaseResult {
  name: string;
  state: "waiting" | "running" | "passed" | "failed";
  error?: string;
}

/** Filled in when the suite is bundled. */
declare const HOLDFAST_SUITE: SuiteConfig;

/** The built CLI. Run it with `nodePath`: on the desktop, `process.execPath` is the editor itself. */
export const cliPath = HOLDFAST_SUITE.cliPath;
export const nodePath = HOLDFAST_SUITE.nodePath;

const cases: { name: string; body: () => unknown }[] = [];

/** Cases run one at a time, in the order that they were declared, in one shared window. */
export function test(name: string, body: () => unknown): void {
  cases.push({ name, body });
}

/** Failed cases go into the report and do not reject, so that the editor's exit code only tells of crashes. */
export async function run(): Promise<void> {
  const filter = HOLDFAST_SUITE.filter.toLowerCase();
  const chosen = cases
    .filter(({ name }) => name.toLowerCase().includes(filter))
    .map(({ name, body }) => ({ body, result: { name, state: "waiting" } as CaseResult }));
  const results = chosen.map(({ result }) => result);

  for (const { body, result } of chosen) {
    result.state = "running";
    writeReport(results);
    try {
      await withTimeout(body);
      result.state = "passed";
    } catch (error) {
      result.state = "failed";
      result.error = inspect(error, { depth: 6 });
    }
  }
  writeReport(results);
}

async function withTimeout(body: () => unknown): Promise<void> {
  const limit = HOLDFAST_SUITE.caseTimeout;
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`The case did not finish within ${limit / 1000} s.`)), limit);
  });
  try {
    await Promise.race([body(), timeout]);
  } finally {
    clearTimeout(timer);
  }
}

/** Written whole before each case, so that a crash still shows how far the suite got. */
function writeReport(results: CaseResult[]): void {
  const draft = `${HOLDFAST_SUITE.reportPath}.draft`;
  writeFileSync(draft, JSON.stringify(results));
  renameSync(draft, HOLDFAST_SUITE.reportPath);
}
