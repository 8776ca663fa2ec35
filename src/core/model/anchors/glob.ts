import { Minimatch } from "minimatch";
import { cached, createCache } from "../../base/cache";
import { HoldfastError } from "../../base/errors";
import { enforceLimit, LIMITS } from "../../base/limits";
import { checkPath, foldCase } from "./path";

const OPTIONS = { dot: true, nobrace: true, noext: true, nonegate: true, nocomment: true, platform: "linux" } as const;
const compiled = createCache<string, (file: string) => boolean>(3000);

/** Whether a file matches a glob. The caller handles a leading `!`. */
export function matchesGlob(glob: string, file: string, ignoreCase: boolean): boolean {
  return matcherOf(glob, ignoreCase)(file);
}

export function matcherOf(glob: string, ignoreCase: boolean): (file: string) => boolean {
  const fold = ignoreCase ? foldCase : (path: string) => path.normalize("NFC");
  const pattern = fold(glob);
  const matches = cached(compiled, pattern, () => compile(pattern));
  return (file) => matches(fold(file));
}

/** The first of many files that a glob matches and that passes a test. */
export function findMatch(glob: string, files: string[], ignoreCase: boolean, test: (file: string) => boolean) {
  const matches = matcherOf(glob, ignoreCase);
  // Folding each name is slow, and letters and digits that must be there as they are need none.
  const needed = ignoreCase ? "" : longestOf(literalOf(glob.normalize("NFC")).split(/[^\w./-]+/));
  return files.find((file) => file.includes(needed) && matches(file) && test(file));
}

function literalOf(glob: string): string {
  // A slash beside a wildcard can stand for nothing, as it does after a leading `**`.
  return longestOf(glob.replace(/^\.\//, "").split(/\/?(?:\{.*\}|[*?])+\/?/s));
}

function longestOf(runs: string[]): string {
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest));
}

/** Most files lack the glob's longest plain text, which is far quicker to tell, and spares compiling it. */
function compile(glob: string): (file: string) => boolean {
  const literal = literalOf(glob);
  let matchers: Minimatch[] | undefined;
  return (file) =>
    file.includes(literal) &&
    (matchers ??= plainPatterns(glob).map((plain) => new Minimatch(plain.replace(/[[\]]/g, "\\$&"), OPTIONS))).some(
      (matcher) => matcher.match(file),
    );
}

export function hasWildcard(text: string): boolean {
  return /[*?]/.test(text) || firstGroup(text) !== undefined;
}

/** Refuses a glob that is past a limit, or that could leave the workspace. */
export function checkGlob(glob: string): void {
  enforceLimit("A glob", glob.length, LIMITS.globLength, "characters");
  for (const pattern of expandBraces(glob.replace(/^!/, ""))) checkPath(pattern.replace(/^\.\//, ""));
}

/** The glob as patterns from the workspace root, without braces. One with no slash matches at any depth. */
export function plainPatterns(glob: string): string[] {
  return expandBraces(glob).map((pattern) => (pattern.includes("/") ? pattern.replace(/^\.\//, "") : `**/${pattern}`));
}

/** The leading folders of a plain pattern that hold no wildcard. */
export function literalPrefix(pattern: string): string {
  const segments = pattern.split("/");
  const end = segments.findIndex((segment) => /[*?]/.test(segment));
  return (end < 0 ? segments : segments.slice(0, end)).join("/");
}

/** The folder that a glob is rooted in, with its `/`, or "" for the workspace. */
export function rootFolderOf(glob: string): string {
  return /^(?:(?!\.\/)[^*?{/]+\/)*/.exec(glob)?.[0] ?? "";
}

/**
 * A glob that chooses among folders, as `{src,lib}/*.ts` does, with each folder that `rename` gives a new path replaced.
 * Any other glob is returned as it is.
 */
export function renameFolders(glob: string, rename: (folder: string) => string | undefined): string {
  const group = glob.includes("{") ? firstGroup(glob) : undefined;
  if (!group || /[*?]/.test(group.before) || !glob.slice(group.before.length).includes("/")) return glob;
  const { before, options, after } = group;
  const patterns = options.map((option) => before + option + after);
  const renamed = patterns.map((pattern) => {
    const folder = rootFolderOf(pattern);
    return folder ? (rename(folder) ?? folder) + pattern.slice(folder.length) : pattern;
  });
  if (renamed.every((pattern, index) => pattern === patterns[index])) return glob;
  const start = renamed.every((pattern) => pattern.startsWith(before)) ? before : "";
  const end = renamed.every((pattern) => pattern.slice(start.length).endsWith(after)) ? after : "";
  return `${start}{${renamed.map((pattern) => pattern.slice(start.length, pattern.length - end.length)).join(",")}}${end}`;
}

/** minimatch would also expand `{1..9}`, and would do all the work before the count could be refused. */
function expandBraces(glob: string): string[] {
  const done: string[] = [];
  const pending = [glob];
  for (let pattern = pending.pop(); pattern !== undefined; pattern = pending.pop()) {
    const group = firstGroup(pattern);
    if (!group) done.push(pattern);
    else for (const option of group.options.reverse()) pending.push(group.before + option + group.after);
    if (done.length + pending.length > LIMITS.globExpansions) {
      throw new HoldfastError("limit", `A glob's braces are over the limit of ${LIMITS.globExpansions} expansions.`);
    }
  }
  return done;
}

/** The first outermost `{a,b}`. Braces without a comma, or without a partner, are literal. */
function firstGroup(text: string): { before: string; options: string[]; after: string } | undefined {
  const open: number[][] = [];
  let cuts: number[] | undefined;
  for (let index = 0; index < text.length; index++) {
    if (text[index] === "{") open.push([index]);
    else if (text[index] === ",") open.at(-1)?.push(index);
    else if (text[index] === "}") {
      const group = open.pop();
      if (group && group.length > 1 && (group[0] ?? 0) < (cuts?.[0] ?? Infinity)) cuts = [...group, index];
    }
  }
  if (!cuts) return undefined;
  const options = cuts.slice(1).map((end, index) => text.slice((cuts[index] ?? 0) + 1, end));
  return { before: text.slice(0, cuts[0]), options, after: text.slice((cuts.at(-1) ?? 0) + 1) };
}
