import { spawnSync } from "node:child_process";

/** Runs git in a folder. Each answer is undefined when git is missing, fails or is not allowed. */
export class GitRunner {
  constructor(
    protected readonly root: string,
    private readonly allowed: boolean,
  ) {}

  protected fields(...args: string[]): string[] | undefined {
    return this.run(...args)
      ?.split("\0")
      .filter(Boolean);
  }

  protected run(...args: string[]): string | undefined {
    const result = this.spawn(args);
    return result?.status === 0 ? result.stdout.toString() : undefined;
  }

  /** Optional locks are off so that reading never rewrites the index, and no file monitor is started for us. */
  protected spawn(args: string[], inputLines?: string[]) {
    if (!this.allowed) return undefined;
    const options = {
      cwd: this.root,
      input: inputLines && `${inputLines.join("\n")}\n`,
      maxBuffer: 2 ** 28,
      windowsHide: true,
    };
    const result = spawnSync("git", ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args], options);
    return result.error ? undefined : result;
  }
}
