import { cpSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./leftovers";
import { checkout } from "./paths";
import { runProgram } from "./programs";

export const FIRST_FILE = "src/api/orders.ts";

/** Copies the sample to `folder`, a temporary one by default, as a git repository with one commit. */
export function sampleWorkspace(folder = join(temporaryFolder(), "shop")): string {
  cpSync(join(checkout, "test/fixtures/sample-workspace"), folder, { recursive: true });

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
