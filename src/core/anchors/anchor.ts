export const ANCHOR_KINDS = ["path", "folder", "glob", "lines", "symbol"] as const;
export type AnchorKind = (typeof ANCHOR_KINDS)[number];

/** Where a memory applies. A folder's path ends in `/`, and a glob that excludes starts with `!`. */
export interface Anchor {
  kind: AnchorKind;
  path: string;
  startLine?: number;
  endLine?: number;
  symbol?: string;
}

export type StoredAnchor = Anchor;

/** The anchor as people write it. */
export function formatAnchor({ path, startLine, endLine, symbol }: Omit<Anchor, "kind">): string {
  if (symbol !== undefined) return `${path}#${symbol}`;
  if (startLine === undefined) return path;
  return endLine === undefined || endLine === startLine ? `${path}:${startLine}` : `${path}:${startLine}-${endLine}`;
}

/** Two anchors with the same key are the same member of a memory's set. */
export function anchorKey(anchor: StoredAnchor): string {
  return JSON.stringify([anchor.kind, anchor.path, anchor.startLine, anchor.endLine, anchor.symbol]);
}

export function isExclusion(anchor: Anchor): boolean {
  return anchor.kind === "glob" && anchor.path.startsWith("!");
}

export function isInFile(anchor: Anchor): boolean {
  return anchor.kind === "lines" || anchor.kind === "symbol";
}
