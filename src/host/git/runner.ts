import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { messageOf } from "../../core/base/errors";
import { oneLine } from "../../core/base/text/plain";
import { bestEffort } from "../../disk/files";
import { findRepository } from "./locate";

/** The user's settings that would change what git prints, or make a read write the index or start a process. */
const SETTINGS = [
  "core.fsmonitor=false",
  "core.quotePath=false",
  "color.ui=false",
  "color.diff=false",
  "diff.autoRefreshIndex=false",
  "diff.mnemonicPrefix=false",
  "diff.noprefix=false",
  "diff.relative=false",
  "diff.interHunkContext=0",
  "diff.suppressBlankEmpty=false",
  "i18n.logOutputEncoding=UTF-8",
  "log.follow=false",
  "log.showRoot=true",
  "log.showSignature=false",
].flatMap((setting) => ["-c", setting]);

/** Git sets some of these for its hooks. They would point our commands at another tree, or change how paths are read. */
const IGNORED_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS)$/i;

/** Runs git in a folder. Each answer is undefined outside a repository, and when git fails or is not allowed. */
export class GitRunner {
  /** Why the last command failed, if it was run and did. */
  protected lastError?: string;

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

  protected spawn(args: string[], inputLines?: string[]) {
    this.lastError = undefined;
    if (!this.allowed || !findRepository(this.root)) return undefined;
    const program = findGit();
    const result =
      program &&
      spawnSync(program, ["--no-optional-locks", ...SETTINGS, ...args], {
        cwd: this.root,
        env: {
          ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !IGNORED_VARIABLES.test(name))),
          // A partial clone would otherwise fetch old files over the network.
          GIT_NO_LAZY_FETCH: "1",
          GIT_ALLOW_PROTOCOL: "",
        },
        input: inputLines && `${inputLines.join("\n")}\n`,
        maxBuffer: 2 ** 28,
        windowsHide: true,
      });
    if (!result || result.error) {
      this.lastError = result ? messageOf(result.error) : "git is not on PATH";
      return undefined;
    }
    if (result.status !== 0)
      this.lastError = oneLine(result.stderr.toString(), 400) || `it exited with ${result.status}`;
    return result;
  }
}

/** Given a bare name, Windows looks in the working folder first, and would run a repository's own `git.exe`. */
function findGit(): string | undefined {
  const name = process.platform === "win32" ? "git.exe" : "git";
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder.replaceAll('"', ""), name))
    .find((program) => isAbsolute(program) && bestEffort(() => statSync(program, { throwIfNoEntry: false })?.isFile()));
}
