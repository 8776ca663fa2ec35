import { resolve } from "node:path";
import { filesWrittenBy } from "../../analysis/commands/files";
import { runsForbidden, runsCommand } from "../../analysis/commands/match";
import { type CommandLine, gitActionOf, type Step } from "../../analysis/commands/step";
import { holdsRuleOf } from "../../analysis/rules/moved-path";
import { SAFE_PREFIX, waiversIn } from "../../analysis/guards/waivers";
import { attempt } from "../../base/errors";
import { listItem } from "../../base/text/markdown";
import { oneLine } from "../../base/text/plain";
import { matchingAnchors } from "../../model/anchors/match";
import type { Item } from "../../model/hook-events";
import { hashContent } from "../../model/memories/hash";
import type { Moment } from "../../model/memories/guard-kinds";
import { shortId } from "../../model/memories/vocabulary";
import type { WorkspaceFiles } from "../../ports/files";
import type { GitDiffs } from "../../ports/git";
import type { Scope } from "../../read/anchors/coverage";
import { basesOf, type WorkStart } from "./bases";
import type { CommandGuard, Run, Runs } from "./index-format";

// Checks an agent's commands without the store. Nothing here runs one.

const FILES_NAMED = 3;

export interface CommandPorts {
  files: Pick<WorkspaceFiles, "digest" | "ignoreCase" | "relative" | "size" | "stamp" | "wasChangedSince">;
  git: GitDiffs;
}

export interface CommandInput extends CommandLine {
  /** Whether a step runs in this workspace's working tree. */
  isHere: (step: Step) => boolean;
  runs: Runs;
  start?: WorkStart;
}

export interface CommandFindings {
  forbidden: Item[];
  /** The commands that must run before this one. */
  owed: Item[];
  waivers: Item[];
  /** What a waiver has settled for a stop. */
  runs: Runs;
}

/** What stands against a command line that is about to run. */
export function checkCommand(ports: CommandPorts, guards: CommandGuard[], input: CommandInput): CommandFindings {
  const tree = new Tree(ports);
  const findings: CommandFindings = { forbidden: [], owed: [], waivers: [], runs: {} };
  const waivers = waiversIn(input.comments.join("\n")).filter(
    ({ reason, prefix }) => reason && prefix.length >= SAFE_PREFIX,
  );
  for (const guard of guards) {
    if (guard.before === undefined) {
      if (input.steps.some((step) => runsForbidden(guard.pattern, step) && tree.isIn(guard, step)))
        findings.forbidden.push(itemOf(guard, `It forbids the command: ${guard.text}`));
      continue;
    }
    const waiver = waivers.find(({ prefix }) => guard.ids.some((id) => id.startsWith(prefix)));
    const changed = guard.before === "stop" ? [] : owedInLine(tree, guard, guard.before, input);
    if (waiver && guard.before === "stop") Object.assign(findings.runs, tree.runOf(guard));
    if (waiver && (guard.before === "stop" || changed.length > 0))
      findings.waivers.push(waiverItem(guard, waiver.reason));
    else if (changed.length > 0) findings.owed.push(owedItem(guard, changed));
  }
  return findings;
}

/** The required commands that a line has run, now that it has succeeded, each with the state of its files. */
export function runsOfCommand(ports: CommandPorts, guards: CommandGuard[], input: CommandInput): Runs {
  const tree = new Tree(ports);
  const { steps, isHere } = input;
  const ran = guards.filter((guard) => {
    const last = steps.findLastIndex((step) => guard.before && isHere(step) && runsCommand(guard.pattern, step));
    return last >= 0 && tree.writtenBy(guard, afterRun(steps, last)).length === 0;
  });
  return Object.fromEntries(ran.flatMap((guard) => Object.entries(tree.runOf(guard))));
}

/** The commands that are owed at a stop. An item's key changes with the files, so each state is reported once. */
export function owedAtStop(
  ports: CommandPorts,
  guards: CommandGuard[],
  {
    base,
    runs,
    start,
    isWorkedOn,
  }: { base: string; runs: Runs; start?: WorkStart; isWorkedOn: (path: string) => boolean },
): Item[] {
  const tree = new Tree(ports);
  return guards.flatMap((guard) => {
    const changed = guard.before === "stop" ? tree.changedSince(guard, base) : [];
    if (!changed.some(isWorkedOn) || tree.hasRun(guard, runs, start)) return [];
    return { ...owedItem(guard, changed), key: `${guard.key} ${tree.stateOf(guard, base)}` };
  });
}

/** The changed files on which a command has not run by the time that the line commits or pushes. */
function owedInLine(tree: Tree, guard: CommandGuard, moment: Moment, input: CommandInput): string[] {
  const { steps, isHere, runs, start } = input;
  for (const [place, step] of steps.entries()) {
    if (gitActionOf(step) !== moment || !isHere(step)) continue;
    const isAwaited = (at: number) => step.after.some(([from, to]) => at >= from && at < to);
    const last = steps.findLastIndex((each, at) => isAwaited(at) && runsCommand(guard.pattern, each) && isHere(each));
    const written = tree.writtenBy(guard, afterRun(steps.slice(0, place), last));
    if (written.length > 0) return written;
    if (last >= 0) continue;
    const changed = moment === "commit" ? tree.uncommitted(guard) : tree.unpushed(guard, start);
    if (changed.length > 0 && !tree.hasRun(guard, runs, start)) return changed;
  }
  return [];
}

/** What a run's own pipeline writes, as in `make test | tee log`, is its output and no later change. */
function afterRun(steps: Step[], run: number): Step[] {
  const next = steps.findIndex((step, place) => place > run && !(run >= 0 && step.isPiped));
  return next < 0 ? [] : steps.slice(next);
}

/** The working tree as one hook sees it. Git is asked each question once. */
class Tree {
  private readonly touched = new Map<string, string[]>();
  private head?: string;
  private forPush?: string[];

  constructor(private readonly ports: CommandPorts) {}

  changedSince(guard: CommandGuard, commit: string): string[] {
    const all = this.touched.get(commit) ?? [...new Set(this.ports.git.touchedSince(commit))].sort();
    this.touched.set(commit, all);
    return all.filter((path) => this.covers(guard, path));
  }

  uncommitted(guard: CommandGuard): string[] {
    this.head ??= this.ports.git.lastCommit();
    return this.head === undefined ? [] : this.changedSince(guard, this.head);
  }

  /** What no remote has or, where none is known, what the session has changed. */
  unpushed(guard: CommandGuard, start?: WorkStart): string[] {
    const { git } = this.ports;
    this.forPush ??=
      git.unpushedFiles() ??
      basesOf(git, start)
        .slice(0, 1)
        .flatMap((base) => git.touchedSince(base));
    return [...new Set([...this.forPush.filter((path) => this.covers(guard, path)), ...this.uncommitted(guard)])];
  }

  /** A commit and what differs from it stand for all the files, and go on doing so after later commits. */
  stateOf(guard: CommandGuard, commit: string): string {
    const { files } = this.ports;
    const contentOf = (path: string) => files.digest(path) ?? (files.size(path) === 0 ? "empty" : files.stamp(path));
    return hashContent(JSON.stringify(this.changedSince(guard, commit).map((path) => [path, contentOf(path)]))).slice(
      0,
      16,
    );
  }

  runOf(guard: CommandGuard): Runs {
    this.head ??= this.ports.git.lastCommit();
    const run: Run | undefined = this.head
      ? { commit: this.head, state: this.stateOf(guard, this.head), time: Date.now() }
      : undefined;
    return run ? { [guard.key]: run } : {};
  }

  /** A run whose commit git no longer has does not count. Nor does an earlier session's, once its files are written again. */
  hasRun(guard: CommandGuard, runs: Runs, start?: WorkStart): boolean {
    const run = runs[guard.key];
    if (run === undefined || attempt(() => this.stateOf(guard, run.commit)) !== run.state) return false;
    const isRewritten = (path: string) => this.ports.files.wasChangedSince(path, run.time);
    return run.time >= (start?.time ?? 0) || !this.changedSince(guard, run.commit).some(isRewritten);
  }

  writtenBy(guard: CommandGuard, steps: Step[]): string[] {
    const paths = steps.flatMap(filesWrittenBy).flatMap((path) => this.ports.files.relative(path) || []);
    const covered = [...new Set(paths)].filter((path) => isOwnFile(path) && this.covers(guard, path));
    return this.ports.git.withoutIgnored(covered);
  }

  /** A forbidden command with a scope is one that runs in such a folder, or names such a file. */
  isIn(guard: CommandGuard, { folder, args }: Step): boolean {
    const places = [
      `${folder}/x`,
      ...args.filter((word) => !word.startsWith("-")).map((word) => resolve(folder, word)),
    ];
    const inside = places.flatMap((path) => this.ports.files.relative(path) || []);
    return guard.scopes.some((scope) => scope.length === 0) || inside.some((path) => this.covers(guard, path));
  }

  private covers({ scopes, ruleFile }: CommandGuard, path: string): boolean {
    const matches = (scope: Scope) => matchingAnchors(scope, path, this.ports.files.ignoreCase).length > 0;
    return !holdsRuleOf(ruleFile, path) && scopes.some((scope) => scope.length === 0 || matches(scope));
  }
}

function isOwnFile(path: string): boolean {
  return !/(^|\/)\.(git|holdfast)\//.test(path);
}

function itemOf({ memoryId, rule, key }: CommandGuard, ...lines: string[]): Item {
  return {
    key,
    memoryId,
    text: listItem([`[${shortId(memoryId)}] ${rule}`, ...lines.map((line) => oneLine(line, 1100))].join("\n")),
  };
}

function owedItem(guard: CommandGuard, changed: string[]): Item {
  const more = changed.length > FILES_NAMED ? ` and ${changed.length - FILES_NAMED} more` : "";
  const files = changed.slice(0, FILES_NAMED).join(", ") + more;
  const plain = `- ${oneLine(`"${guard.text}" has not run since ${files} changed (${shortId(guard.memoryId)})`, 400)}\n`;
  return { ...itemOf(guard, `Changed: ${files}`, `Run: ${guard.text}`), plain };
}

function waiverItem({ memoryId, text, key }: CommandGuard, reason: string): Item {
  const line = oneLine(`A command waives running "${text}" (${shortId(memoryId)}): ${reason}`, 400);
  return { key: hashContent(key + reason).slice(0, 16), text: `- ${line}\n`, memoryId };
}
