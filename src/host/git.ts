import { spawnSync } from "node:child_process";
import { userInfo } from "node:os";
import type { Author, Source } from "../core/changes/change";
import type { Git } from "../core/workspace";
import { bestEffort } from "../store/disk";
import { STORE_FOLDER } from "../store/layout";

/** Runs git in a workspace. Each answer is the empty one when git is missing, fails or is not allowed. */
export class GitCommands implements Git {
  constructor(
    private readonly root: string,
    private readonly allowed: boolean,
  ) {}

  author(): Author {
    const settings = this.fields("config", "-z", "--get-regexp", "^user\\.(name|email)$") ?? [];
    const setting = (key: string) =>
      settings.findLast((entry) => entry.startsWith(`${key}\n`))?.slice(key.length + 1) || undefined;
    return {
      name: setting("user.name") ?? bestEffort(() => userInfo().username) ?? "unknown",
      email: setting("user.email"),
    };
  }

  head(): Omit<Source, "kind"> {
    const [commit, name] = this.run("rev-parse", "HEAD", "--abbrev-ref", "HEAD")?.split("\n") ?? [];
    // Before the first commit there is a branch, and nothing for rev-parse to find.
    const branch = name ?? this.run("symbolic-ref", "--short", "--quiet", "HEAD")?.trim();
    return { branch: branch === "HEAD" ? undefined : branch, commit };
  }

  tracks(path: string): boolean {
    return (this.fields("ls-files", "-z", "--", `:(icase)${path}`)?.length ?? 0) > 0;
  }

  /** Whether a commit could pick the file up. */
  couldCommit(absolutePath: string): boolean {
    return this.spawn(["check-ignore", "--quiet", "--", absolutePath])?.status === 1;
  }

  /** Tracked and untracked files that are not ignored. */
  listFiles(): string[] | undefined {
    const all = this.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard");
    const deleted = new Set(all && this.fields("ls-files", "-z", "--deleted"));
    return all && [...new Set(all)].filter((file) => !deleted.has(file));
  }

  committedChanges(): Set<string> {
    const journal = `${STORE_FOLDER}/journal/`;
    const options = [
      "--all",
      "--full-history",
      "--no-renames",
      "--diff-filter=A",
      "--name-only",
      "--relative",
      "--format=",
      "-z",
    ];
    return new Set(this.fields("log", ...options, "--", journal)?.map((path) => path.trim().slice(journal.length)));
  }

  private fields(...args: string[]): string[] | undefined {
    return this.run(...args)
      ?.split("\0")
      .filter(Boolean);
  }

  private run(...args: string[]): string | undefined {
    const result = this.spawn(args);
    return result?.status === 0 ? result.stdout : undefined;
  }

  /** Optional locks are off so that reading never rewrites the index, and no file monitor is started for us. */
  private spawn(args: string[]) {
    if (!this.allowed) return undefined;
    const options = { cwd: this.root, encoding: "utf8", maxBuffer: 2 ** 28, windowsHide: true } as const;
    return spawnSync("git", ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args], options);
  }
}
