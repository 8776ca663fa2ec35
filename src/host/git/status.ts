import { existsSync, realpathSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { join, resolve } from "node:path";
import type { LRUCache } from "lru-cache";
import { createCache } from "../../core/base/cache";
import type { Author, Source } from "../../core/model/changes/change";
import { bestEffort } from "../../disk/files";
import { Stamps } from "../../disk/stamps";
import { findRepository, readLine, type Repository } from "./locate";
import { GitRunner } from "./runner";

/** Git's settings can come from files that only git knows of, so no answer is kept for longer. */
const LONGEST_KEPT_MS = 60_000;

/** What every write asks of git. Running git takes longer than a write, so an answer is kept while its files are. */
export class GitStatus extends GitRunner {
  private readonly authors = answerCache<Author>();
  private readonly heads = answerCache<Omit<Source, "kind">>();
  private readonly trackedPaths = answerCache<boolean>();
  private readonly excludesFiles = answerCache<string | undefined>();

  author(): Author {
    return this.cachedAnswer(this.authors, this.root, settingsFiles, () => {
      const settings = this.fields("config", "-z", "--get-regexp", "^user\\.(name|email)$") ?? usersOwnIdentity();
      const setting = (key: string) =>
        settings.findLast((entry) => entry.startsWith(`${key}\n`))?.slice(key.length + 1) || undefined;
      return {
        name: setting("user.name") ?? bestEffort(() => userInfo().username) ?? "unknown",
        email: setting("user.email"),
      };
    });
  }

  head(): Omit<Source, "kind"> {
    const sources = ({ gitFolder, commonFolder }: Repository) => [
      join(gitFolder, "HEAD"),
      join(commonFolder, /^ref: (.+)/.exec(readLine(join(gitFolder, "HEAD")))?.[1] ?? "HEAD"),
      join(commonFolder, "packed-refs"),
      ...[gitFolder, commonFolder].map((folder) => join(folder, "reftable/tables.list")),
    ];
    return this.cachedAnswer(this.heads, this.root, sources, () => {
      const [commit, name] = this.run("rev-parse", "HEAD", "--abbrev-ref", "HEAD")?.split("\n") ?? [];
      // Before the first commit there is a branch, and nothing for rev-parse to find.
      const branch = name ?? this.run("symbolic-ref", "--short", "--quiet", "HEAD")?.trim();
      return { branch: branch === "HEAD" ? undefined : branch, commit };
    });
  }

  tracks(path: string): boolean {
    return this.cachedAnswer(
      this.trackedPaths,
      path,
      ({ gitFolder }) => [join(gitFolder, "index")],
      () => (this.fields("ls-files", "-z", "--", `:(icase)${path}`)?.length ?? 0) > 0,
    );
  }

  /** The files outside the working tree that decide what is ignored. */
  ignoreFiles(repository: Repository): string[] {
    const own = this.cachedAnswer(this.excludesFiles, this.root, settingsFiles, () =>
      this.run("config", "--path", "core.excludesFile")?.trim(),
    );
    const ignore = own ? resolve(repository.top, own) : join(userFolder(), "ignore");
    return [
      ...[ignore, join(repository.commonFolder, "info/exclude")].flatMap(withTarget),
      ...settingsFiles(repository),
    ];
  }

  /** Asks git only if one of the `sources` files has changed since the cached answer. */
  private cachedAnswer<T>(
    cache: AnswerCache<T>,
    key: string,
    sources: (repository: Repository) => string[],
    ask: () => T,
  ): T {
    const known = cache.get(key);
    if (known && Date.now() < known.until && known.stamps.areUnchanged()) return known.answer;
    const repository = findRepository(this.root);
    const stamps = new Stamps(repository ? sources(repository) : [join(this.root, ".git")]);
    const answer = ask();
    cache.set(key, { answer, stamps, until: Date.now() + LONGEST_KEPT_MS });
    return answer;
  }
}

type AnswerCache<T> = LRUCache<string, { answer: T; stamps: Stamps; until: number }>;

function answerCache<T>(): AnswerCache<T> {
  return createCache(100);
}

function settingsFiles({ gitFolder, commonFolder }: Repository): string[] {
  const users = [join(homedir(), ".gitconfig"), join(userFolder(), "config")];
  const settings = [join(commonFolder, "config"), join(gitFolder, "config.worktree"), ...users].flatMap(withTarget);
  // The branch can decide which settings are included.
  return [...settings, join(gitFolder, "HEAD")];
}

function userFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
}

/** People link these files to a repository of their own. */
function withTarget(path: string): string[] {
  return [...new Set([path, existsSync(path) ? realpathSync(path) : path])];
}

/** Git is not run outside a repository, so there the name and address are read from the user's files, in git's order. */
function usersOwnIdentity(): string[] {
  const files = [join(userFolder(), "config"), process.env.GIT_CONFIG_GLOBAL ?? join(homedir(), ".gitconfig")];
  return files
    .flatMap((file) => readLine(file).match(/^\s*\[user\][^[]*/gim) ?? [])
    .flatMap((section) => [...section.matchAll(/^\s*(name|email)\s*=\s*"?([^"\r\n#;]*)/gim)])
    .map(([, key = "", value = ""]) => `user.${key.toLowerCase()}\n${value.trim()}`);
}
