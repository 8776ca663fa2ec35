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

/** What an anchor's target looked like when it was recorded. It is part of the journal format. A row is a line that is not blank. */
export interface Snapshot {
  /** The code's fingerprint, which ignores layout: 12 hex characters of a SHA-256. */
  hash?: string;
  /** Where git's line mapping starts. Unless it was stored, the fold takes it from the change that added the anchor. */
  commit?: string;
  rows?: number;
  /** The number of rows above it, and their hash. */
  above?: string;
  /** The fingerprint of its first 8 rows, when it is longer and not quoted. */
  lead?: string;
  /** It starts inside a comment. */
  commented?: boolean;
  /** For a file: its size, and a hash of its bytes. */
  digest?: string;
  /** Its text. Past 120 lines or 8,000 characters, its first and its last 20 rows. */
  code?: string;
  tail?: string;
  /** The opening rows of up to 3 blocks around it. */
  within?: string;
  /** The 8 rows on each side, or up to 32 to tell it from a copy. */
  before?: string;
  after?: string;
  /** How many other copies the file has, and the surroundings of the most alike. */
  twins?: number;
  twin?: { within?: string; before?: string; after?: string };
  /** For a symbol: how many other declarations have its name. */
  namesakes?: number;
  /** For a file: the 16 lowest hashes of its lines. */
  sketch?: string;
  /** For a folder: up to 6 of its files, each with the hash of one line. */
  files?: Record<string, string>;
  /** The other places that already looked the same, or `*` if there were too many. */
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
