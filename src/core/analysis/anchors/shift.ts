import type { Anchor } from "../../model/anchors/anchor";

/** One edit of a document. Lines count from 1, and columns from 0. */
export interface TextEdit {
  startLine: number;
  endLine: number;
  endColumn: number;
  text: string;
}

/** Keeps an anchor on its lines through a keystroke, for the moment until it is found again by its code. */
export function shifted<T extends Anchor>(anchor: T, edit: TextEdit): T {
  const { startLine, endLine } = anchor;
  const growth = edit.text.split("\n").length - 1 - (edit.endLine - edit.startLine);
  if (startLine === undefined || endLine === undefined || growth === 0 || edit.startLine > endLine) return anchor;
  const isAbove = edit.endLine < startLine || (edit.endLine === startLine && edit.endColumn === 0);
  const start = isAbove ? startLine + growth : Math.min(startLine, edit.startLine);
  // A line opened from the anchor's last line comes after it.
  const end = !isAbove && edit.startLine === endLine && growth > 0 ? endLine : endLine + growth;
  return { ...anchor, startLine: start, endLine: Math.max(start, end, Math.min(edit.startLine, endLine)) };
}
