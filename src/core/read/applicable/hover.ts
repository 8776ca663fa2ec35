import { partsOfSymbol } from "../../analysis/names/in-text";
import { isCompound } from "../../analysis/names/keys";
import { usesOfTerm } from "../../analysis/words/glossary";
import { isInFile } from "../../model/anchors/anchor";
import type { Memory } from "../../model/memories/memory";
import { isWarning } from "../../model/memories/vocabulary";
import { mayBeStale } from "../memories/describe";
import type { Applicable } from "./applicable";

export type HoverMode = "focused" | "everywhere" | "off";

export interface Spot {
  /** From 1. */
  line: number;
  /** From 0. */
  column: number;
  lineText: string;
}

/** A hover on every line of a class would get in the way, so a symbol this long has one on its first line only. */
const LONG_SYMBOL_LINES = 30;
const IDENTIFIER = /^[@#$]?[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|->|-|\?\.)[\p{L}\p{N}_$]+)*$/u;
const WORD_CHARACTER = /[\p{L}\p{N}_$]/u;

/** Which of a file's memories belong in a hover at a spot. Only a memory's own anchors, a name in it or its term put it in one. */
export function memoriesAt(memories: Applicable[], spot: Spot, mode: HoverMode): Applicable[] {
  if (mode === "off") return [];
  return memories.filter((memory) => {
    if (usesOfTerm(memory, spot.lineText).some(([start, end]) => start <= spot.column && spot.column <= end))
      return true;
    if (symbolsOf(memory).some((name) => isAt(name, spot))) return true;
    if (memory.matched.length === 0) return false;
    if (mode === "everywhere") return true;
    if (linesOf(memory).some(([start, end]) => start <= spot.line && spot.line <= end)) return true;
    return (
      warnsWholeFile(memory) && (spot.line === 1 || identifiersIn(memory.content).some((name) => isAt(name, spot)))
    );
  });
}

/** The memories that are about one line: anchored around it, or naming something on it. */
export function memoriesOnLine(memories: Applicable[], line: number, lineText: string): Applicable[] {
  const words = new Set(lineText.match(/[\p{L}\p{N}_$]+/gu));
  const isOnLine = (name: string) =>
    lineText.includes(name) && (name.match(/[\p{L}\p{N}_$]+/gu) ?? []).every((word) => words.has(word));
  return memories.filter(
    (memory) =>
      memory.matched.some(
        ({ startLine = Infinity, endLine = 0, state }) => state !== "missing" && startLine <= line && line <= endLine,
      ) || [...symbolsOf(memory), ...(warnsWholeFile(memory) ? identifiersIn(memory.content) : [])].some(isOnLine),
  );
}

/** The lines that get a gutter mark, which is where a hover starts, and whether a memory there is stale. */
export function markedLines(memories: Applicable[]): Map<number, boolean> {
  const marks = new Map<number, boolean>();
  for (const memory of memories) {
    const lines = [...linesOf(memory).map(([start]) => start), ...(warnsWholeFile(memory) ? [1] : [])];
    for (const line of lines) marks.set(line, marks.get(line) === true || mayBeStale(memory));
  }
  return marks;
}

/** Code that is missing has no lines, and its old ones hold something else. It shows at the top of the file. */
function linesOf({ matched }: Applicable): [start: number, end: number][] {
  return matched.filter(isInFile).map(({ kind, startLine = 1, endLine = 1, state }) => {
    if (state === "missing") return [1, 1];
    return [startLine, kind === "symbol" && endLine - startLine >= LONG_SYMBOL_LINES ? startLine : endLine];
  });
}

function warnsWholeFile({ type, matched, namespace }: Applicable): boolean {
  return namespace !== "glossary" && isWarning(type) && matched.some((anchor) => !isInFile(anchor));
}

/** How the symbols that a memory names may stand in code. A lost one is shown on its new name. */
export function symbolsOf({ mentions = [] }: Memory): string[] {
  return mentions
    .filter(({ kind }) => kind === "symbol")
    .flatMap(({ name, newName }) => [newName ?? name, ...partsOfSymbol(name).filter(isCompound)]);
}

/** The names in backticks, a call's brackets aside. */
function identifiersIn(content: string): string[] {
  const spans = Array.from(content.matchAll(/`([^`\n]+)`/g), (match) => (match[1] ?? "").replace(/\(.*\)$/, "").trim());
  return spans.filter((span) => IDENTIFIER.test(span));
}

function isAt(name: string, { lineText, column }: Spot): boolean {
  let start = lineText.indexOf(name, Math.max(0, column - name.length));
  for (; start >= 0 && start <= column; start = lineText.indexOf(name, start + 1)) {
    if (!WORD_CHARACTER.test(lineText.charAt(start - 1) + lineText.charAt(start + name.length))) return true;
  }
  return false;
}
