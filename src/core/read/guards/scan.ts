import { isOtherCode, languageOf } from "../../analysis/guards/languages";
import { prefilterOf } from "../../analysis/guards/literals";
import { type Waiver, waiversIn } from "../../analysis/guards/waivers";
import { isGenerated } from "../../analysis/rules/marker";
import { cached, createCache } from "../../base/cache";
import { LIMITS } from "../../base/limits";
import { firstWhere } from "../../base/lists";
import { oneLine, withLineFeeds } from "../../base/text/plain";
import { credentialIn } from "../../model/changes/credentials";
import { type Guard, guardsSchema } from "../../model/memories/guard";
import { shortId } from "../../model/memories/vocabulary";
import type { WorkspaceFiles } from "../../ports/files";
import type { Ports } from "../../ports/workspace";
import type { Guarded } from "./guarded";

const CODE_LENGTH = 200;

/** A place that breaks a guard. Lines and columns count from 1, and the end column is past the last character. */
export interface Violation {
  memoryId: string;
  path: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  guard: Guard;
  /** The memory's text. */
  content: string;
  /** The line of code, cut short. It is empty for a protected file. */
  code: string;
  note?: string;
}

export interface Unchecked {
  path: string;
  reason: string;
}

export interface PlacedWaiver extends Omit<Waiver, "prefix"> {
  memoryId: string;
  path: string;
}

/** A file as it is, was or would be. */
export interface FileText {
  path: string;
  text: ReturnType<WorkspaceFiles["inspect"]>;
  /** The memories that cover it. */
  guarded: Guarded[];
}

export interface Scanned {
  path: string;
  /** `matched` is all the text of the match. */
  matches: { violation: Violation; matched: string }[];
  waivers: PlacedWaiver[];
  unchecked: Unchecked[];
}

const PROBLEMS = {
  binary: "It is not text.",
  large: `It is over the limit of ${LIMITS.guardedFileBytes / 2 ** 20} MB.`,
  unreadable: "It cannot be read, or is a link out of the workspace.",
};

const understood = new WeakMap<Guard, boolean>();
const prefilters = createCache<string, ReturnType<typeof prefilterOf>>(200);

/** The files of the working tree that some patterns cover, each read when it is asked for. */
export function* textsOf({ files }: Ports<"files">, all: Guarded[], paths: Iterable<string>): Generator<FileText> {
  for (const path of paths) {
    const guarded = all.filter((each) => each.memory.guards.some((guard) => reads(guard, path)) && each.covers(path));
    if (guarded.length > 0) yield { path, guarded, text: files.inspect(path, LIMITS.guardedFileBytes) };
  }
}

export function reads({ kind }: Guard, path: string): boolean {
  return kind === "forbid" ? languageOf(path) !== undefined || isOtherCode(path) : kind !== "protect";
}

/** Matches the patterns of each file's memories. It is the one checker, for the editor, `check` and hooks. */
export function* scan(workspace: Ports<"files" | "matcher">, texts: Iterable<FileText>): Generator<Scanned> {
  const jobs = function* () {
    for (const file of texts) yield jobFor(workspace, file);
  };
  for (const [job, result] of workspace.matcher.match(jobs())) {
    const { path, text, checks, waivers, reasons } = job;
    if ("failure" in result) reasons.push(result.failure);
    let starts: number[] | undefined;
    const lineStarts = () => (starts ??= [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)]);
    const placeAt = (offset: number) => {
      const line = firstWhere(lineStarts().length, (index) => (lineStarts()[index] ?? 0) > offset);
      return { line, column: offset - (lineStarts()[line - 1] ?? 0) + 1 };
    };
    const matches = checks.flatMap(({ memory, guard }, place) => {
      const { spans = [], invalid, unparsed } = ("found" in result && result.found[place]) || {};
      // A pattern that is no code in this file's language cannot be in it.
      if (invalid && guard.kind !== "forbid") reasons.push(`A guard of ${shortId(memory.id)} is invalid: ${invalid}`);
      if (unparsed !== undefined) reasons.push(`It does not parse at line ${placeAt(unparsed).line}.`);
      const own = new Map(waivers.filter(({ memoryId }) => memoryId === memory.id).map((each) => [each.line, each]));
      return spans.flatMap(([start, end]) => {
        const [{ line, column }, last] = [placeAt(start), placeAt(end)];
        const near = [own.get(line), own.get(line - 1)];
        if (near.some((waiver) => waiver?.reason)) return [];
        const from = column > CODE_LENGTH / 2 ? start : start - column + 1;
        const code = text.slice(from, from + 2 * CODE_LENGTH).split("\n", 1)[0] ?? "";
        const violation: Violation = {
          ...{ memoryId: memory.id, path, line, column, endLine: last.line, endColumn: last.column },
          ...{ guard, content: memory.content, code: credentialIn(code) ? "" : oneLine(code, CODE_LENGTH) },
          ...(near.some(Boolean) && { note: "Its waiver gives no reason." }),
        };
        return [{ violation, matched: text.slice(start, end) }];
      });
    });
    const unchecked = [...new Set(reasons)].map((reason) => ({ path, reason }));
    yield { path, matches, waivers: waivers.filter(({ reason }) => reason), unchecked };
  }
}

/** A job without guards goes through the matcher untouched. */
function jobFor({ files }: Ports<"files">, { path, text: given, guarded }: FileText) {
  const language = languageOf(path);
  const text = typeof given === "string" && !isGenerated(given) ? withLineFeeds(given) : "";
  const reasons: string[] = [];
  if (typeof given !== "string") {
    if (given.problem === "absent") reasons.push(...(files.isLeftOut(path) ? ["It is not checked out."] : []));
    else if (given.problem !== "binary" || language) reasons.push(PROBLEMS[given.problem]);
  }
  const isCode = language !== undefined || isOtherCode(path);
  const patterns = guarded.flatMap(({ memory }) =>
    memory.guards.flatMap((guard) => (guard.kind === "forbid" && guard.pattern) || []),
  );
  const possible = isCode ? cached(prefilters, patterns.join("\0"), () => prefilterOf(patterns))(text) : undefined;
  const checks = (text ? guarded : []).flatMap(({ memory }) =>
    memory.guards.flatMap((guard) => {
      const { kind, pattern = "" } = guard;
      if (kind === "protect" || (kind === "forbid" && !possible?.has(pattern))) return [];
      if (!cached(understood, guard, () => guardsSchema.safeParse([guard]).success))
        reasons.push(`This release cannot read a guard of ${shortId(memory.id)}.`);
      else if (kind === "forbid" && !language)
        reasons.push("Its language has no grammar here. A text guard would work.");
      else return [{ memory, guard }];
      return [];
    }),
  );
  const guards = checks.map(({ guard }) => guard);
  return { path, text, language, guards, checks, reasons, waivers: waiversOf(guarded, path, text) };
}

export function waiversOf(guarded: Guarded[], path: string, text: string): PlacedWaiver[] {
  return waiversIn(text).flatMap((waiver) =>
    guarded
      .filter((each) => each.isNamedBy(waiver))
      .map(({ memory }) => ({ memoryId: memory.id, path, line: waiver.line, reason: waiver.reason })),
  );
}
