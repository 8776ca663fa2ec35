import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { groupBy } from "../../src/core/base/lists";

/** A temporary working tree over another clone's objects, which it leaves as they are. */
export class Checkout {
  readonly root = mkdtempSync(join(tmpdir(), "holdfast-checkout-"));

  constructor(readonly clone) {
    this.git("init", "-q");
    const objects = this.inClone("rev-parse", "--path-format=absolute", "--git-path", "objects");
    writeFileSync(join(this.root, ".git/objects/info/alternates"), objects);
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.root, encoding: "utf8", maxBuffer: 2 ** 30 }).trim();
  }

  /** The JSON of a command of the built CLI, or of the one that `HOLDFAST_CLI` names. */
  holdfast(...args) {
    const command = [resolve(process.env.HOLDFAST_CLI ?? "dist/cli.js"), "-C", this.root, "--json", ...args];
    const { stdout, stderr } = spawnSync(process.execPath, command, { encoding: "utf8", maxBuffer: 2 ** 28 });
    if (stderr) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  inClone(...args) {
    return this.git("-c", "safe.directory=*", "-C", this.clone, ...args);
  }

  resolve(revision) {
    return this.inClone("rev-parse", `${revision}^{commit}`);
  }

  /** Keeps the store. A partial clone may lack its largest files, which are then left out. */
  switchTo(commit) {
    this.git("update-ref", "--no-deref", "HEAD", commit);
    this.git("read-tree", "--reset", "HEAD");
    this.git("clean", "-qfdx", "--exclude", ".holdfast");
    spawnSync("git", ["checkout-index", "-afuq"], { cwd: this.root });
    const absent = this.git("ls-files", "-dz").split("\0").filter(Boolean);
    this.git("update-index", "--assume-unchanged", "--", ...absent);
  }

  clearStore() {
    for (const folder of [".holdfast", ".git/holdfast"])
      rmSync(join(this.root, folder), { recursive: true, force: true });
  }

  remove() {
    rmSync(this.root, { recursive: true });
  }
}

/** Replays each commit in a checkout of its repository, and prints a row for each repository and one for all. */
export function printReplay(clones, commits, replay, rowOf) {
  const byRepository = [...groupBy(commits, ({ repository }) => repository)].map(([repository, own]) => {
    const checkout = new Checkout(resolve(clones, repository.replace("/", "+"), "repo"));
    const results = own.map((commit) => replay(checkout, commit));
    checkout.remove();
    return [repository, results];
  });
  const all = byRepository.flatMap(([, results]) => results);
  console.table(Object.fromEntries([...byRepository, ["all", all]].map(([name, results]) => [name, rowOf(results)])));
}
