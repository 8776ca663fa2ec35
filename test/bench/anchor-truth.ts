import { spawnSync } from "node:child_process";

/** From `git diff` of two trees: for each old file, its new path, and a function from an old line to its new one. */
export function truthOf(git, from, to) {
  const diff = spawnSync("git", ["-c", "core.quotePath=false", "diff", "-M", "-l0", "-w", "-U0", from, to], {
    cwd: git,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const files = new Map();
  for (const section of diff.stdout.split(/^diff --git /m).slice(1)) {
    const [, before, after] = /^a\/(.+) b\/(.+)$/m.exec(section);
    if (/^new file mode/m.test(section)) continue;
    const hunks = Array.from(
      section.matchAll(/^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/gm),
      ([, start, removed = 1, added = 1]) => [start, removed, added].map(Number),
    );
    const lineNow = (line) => {
      let shift = 0;
      for (const [start, removed, added] of hunks) {
        if (removed === 0 ? line <= start : line < start) break;
        if (line < start + removed) return undefined;
        shift += added - removed;
      }
      return line + shift;
    };
    files.set(before, { path: /^deleted file mode/m.test(section) ? undefined : after, lineNow });
  }
  return files;
}
