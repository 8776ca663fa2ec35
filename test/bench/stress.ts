// Usage: npm run bench:stress -- [lives for each writer] [seed]
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stress } from "../unit/support/writers";

const [lives = 25, seed = 1] = process.argv.slice(2).map(Number);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "holdfast-stress-")));
const root = join(scratch, "workspace");
mkdirSync(root);
execFileSync("git", ["init", "-q"], { cwd: root });

stress({ root, scratch, writers: 8, lives, mostWrites: 40, seed })
  .then((result) => {
    console.log(result);
    process.exitCode = [result.lost, result.halves, result.refusals, result.problems].flat().length > 0 ? 1 : 0;
  })
  .finally(() => rmSync(scratch, { recursive: true }));
