export const ANCHOR_KINDS = ["path", "folder", "glob", "lines", "symbol"] as const;
export type AnchorKind = (typeof ANCHOR_KINDS)[number];

/** Where a memory applies. A folder's path ends in `/`, and a glob that excludes starts with `!`. */
export interface Anchor {
  kind: AnchorKind;
  path: string;
  startLine?: number;
  endLine?: number;
  symbol?: string;
  /** Only where the anchor was looked for in the working tree. Its place is then the present one. */
  state?: AnchorState;
  /** The code then and now, for one that is changed or missing. */
  diff?: string;
}

export type AnchorState = "fresh" | "moved" | "changed" | "missing";

export interface StoredAnchor extends Anchor {
  snapshot?: Snapshot;
}

/** What an anchor's target looked like when it was recorded. docs/storage.md describes each field. */
export interface Snapshot {
  hash?: string;
  /** Unless it was stored, the fold takes it from the change that added the anchor. */
  commit?: string;
  rows?: number;
  above?: string;
  lead?: string;
  commented?: boolean;
  digest?: string;
  code?: string;
  tail?: string;
  within?: string;
  before?: string;
  after?: string;
  twins?: number;
  twin?: { within?: string; before?: string; after?: string };
  namesakes?: number;
  sketch?: string;
  files?: Record<string, string>;
  elsewhere?: string[];
}

/** The anchor without its snapshot or its state. */
export function placeOf({ kind, path, startLine, endLine, symbol }: Anchor): Anchor {
  const place: Anchor = startLine === undefined ? { kind, path } : { kind, path, startLine, endLine };
  if (symbol !== undefined) place.symbol = symbol;
  return place;
}

export function isStale({ state }: Anchor): boolean {
  return state === "changed" || state === "missing";
}

/** The anchor as people write it. */
export function formatAnchor({ path, startLine, endLine, symbol }: Omit<Anchor, "kind">): string {
  if (symbol !== undefined) return `${path}#${symbol}`;
  if (startLine === undefined) return path;
  return endLine === undefined || endLine === startLine ? `${path}:${startLine}` : `${path}:${startLine}-${endLine}`;
}

/** Two anchors with the same key are the same member of a memory's set. The same lines can hold other code later. */
export function anchorKey(anchor: StoredAnchor): string {
  return JSON.stringify([
    anchor.kind,
    anchor.path,
    anchor.startLine,
    anchor.endLine,
    anchor.symbol,
    anchor.snapshot?.hash,
  ]);
}

export function isExclusion(anchor: Anchor): boolean {
  return anchor.kind === "glob" && anchor.path.startsWith("!");
}

export function isInFile(anchor: Anchor): boolean {
  return anchor.kind === "lines" || anchor.kind === "symbol";
}
