import { cpSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./leftovers";
import { checkout } from "./paths";
import { runProgram } from "./programs";

export const FIRST_FILE = "src/api/orders.ts";

/** The sample, with a rule file to import and a guard that is broken, for the walkthrough's steps. */
export function tourWorkspace(folder?: string): string {
  return sampleWorkspace(folder, ["sample-workspace", "sample-tour"]);
}

/** Copies the sample to `folder`, a temporary one by default, as a git repository with one commit. */
export function sampleWorkspace(folder = join(temporaryFolder(), "shop"), fixtures = ["sample-workspace"]): string {
  for (const name of fixtures) cpSync(join(checkout, "test/fixtures", name), folder, { recursive: true });

  // A git hook that runs the tests exports variables that point at the checkout's own repository.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_")));
  const git = (...args: string[]) => runProgram("git", args, { cwd: folder, env });
  git("init", "--initial-branch=main");
  git("config", "user.name", "Sample Developer");
  git("config", "user.email", "developer@example.com");
  git("config", "commit.gpgsign", "false");
  git("add", "--all");
  git("commit", "--no-verify", "--message", "Start the shop");
  return folder;
}
