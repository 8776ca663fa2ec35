import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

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
