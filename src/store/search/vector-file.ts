import { closeSync, constants, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { bestEffort, writeAtomically } from "../../disk/files";
import { inside, isReachable, type Layout, type Place } from "../layout";

// A record is a mark, the number of dimensions, the text's hash, one signed byte for each dimension, and a checksum.
// Processes append whole records, and a reader that meets anything else looks for the next mark.

const MARK = Buffer.from("HFv1");
const HASH_BYTES = 16;
const HEAD = MARK.length + 2 + HASH_BYTES;

type Query = Vector<Int16Array>;

export interface Vector<Values = Int8Array> {
  values: Values;
  /** What makes its length 1. */
  scale: number;
}

/**
 * One model's vectors for one corpus, by the hash of their text. It is a cache, so failing to write it is not an error.
 */
export class VectorFile {
  private readonly known = new Map<string, Vector>();
  private lookedUp?: { list: unknown; vectors: (Vector | undefined)[] };
  private read = { inode: 0, bytes: 0 };

  constructor(
    private readonly layout: Layout,
    private readonly folder: Place,
    private readonly name: string,
    /** False keeps them in memory only. */
    private readonly isOnDisk = true,
  ) {}

  get size(): number {
    return this.known.size;
  }

  get(hash: string): Vector | undefined {
    return this.known.get(hash.slice(0, HASH_BYTES * 2));
  }

  /** The answer is kept for as long as the list is the same one, and no vector comes or goes. */
  vectorsOf(list: { hash: string }[]): (Vector | undefined)[] {
    if (this.lookedUp?.list !== list) this.lookedUp = { list, vectors: list.map(({ hash }) => this.get(hash)) };
    return this.lookedUp.vectors;
  }

  add(hash: string, vector: Float32Array): void {
    const values = Int8Array.from(scaledTo(127, vector));
    this.keep(hash.slice(0, HASH_BYTES * 2), values);
    if (!this.isOnDisk || !this.layout.mayKeepCaches()) return;
    bestEffort(() => this.layout.make(this.folder));
    this.opened(constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT, (file) =>
      writeSync(file, recordOf(hash, values)),
    );
  }

  /** Reads what other processes have added. */
  catchUp(): void {
    this.opened(constants.O_RDONLY | constants.O_NONBLOCK, (file) => {
      const { ino, size } = fstatSync(file);
      const start = ino === this.read.inode && size >= this.read.bytes ? this.read.bytes : 0;
      const buffer = Buffer.alloc(size - start);
      const bytes = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start));
      let used = 0;
      for (
        let at = bytes.indexOf(MARK);
        at >= 0 && at + HEAD <= bytes.length;
        at = bytes.indexOf(MARK, Math.max(used, at + 1))
      ) {
        const end = at + HEAD + bytes.readUInt16LE(at + MARK.length);
        if (end + 4 > bytes.length || bytes.readUInt32LE(end) !== checksum(bytes, at, end)) continue;
        const values = new Int8Array(bytes.buffer, bytes.byteOffset + at + HEAD, end - at - HEAD);
        this.keep(bytes.toString("hex", at + HEAD - HASH_BYTES, at + HEAD), values);
        used = end + 4;
      }
      this.read = { inode: ino, bytes: start + used };
    });
  }

  /** Writes the vectors of these hashes, and no others, under this name or another. */
  keepOnly(hashes: string[], name = this.name): void {
    const wanted = new Set(hashes.map((hash) => hash.slice(0, HASH_BYTES * 2)));
    for (const hash of this.known.keys()) if (!wanted.has(hash)) this.known.delete(hash);
    this.lookedUp = undefined;
    const { layout, folder } = this;
    if (!this.isOnDisk || !layout.mayKeepCaches()) return;
    const bytes = Buffer.concat(Array.from(this.known, ([hash, { values }]) => recordOf(hash, values)));
    bestEffort(() => {
      layout.make(folder);
      writeAtomically(inside(folder, name).path, bytes, layout.make(inside(layout.local, "tmp")), false);
    });
  }

  private keep(hash: string, values: Int8Array): void {
    this.lookedUp = undefined;
    this.known.set(hash, { values, scale: scaleOf(values) });
  }

  private opened(flags: number, use: (file: number) => unknown): void {
    const place = inside(this.folder, this.name);
    bestEffort(() => {
      if (!this.isOnDisk || !isReachable(place)) return;
      const file = openSync(place.path, flags);
      try {
        use(file);
      } finally {
        closeSync(file);
      }
    });
  }
}

/** What stored vectors are compared with. It is finer than they are, and coarse enough that no sum overflows. */
export function queryOf(vector: ArrayLike<number>): Query {
  const values = Int16Array.from(scaledTo(4095, vector));
  return { values, scale: scaleOf(values) };
}

/** Whole numbers, four at a time, make this twice as fast, and it is most of a search. */
export function cosine({ values: a, scale }: Query, { values: b, scale: other }: Vector): number {
  let sum = 0;
  for (let at = 0; at < a.length; at += 4) {
    const first = Math.imul(a[at] ?? 0, b[at] ?? 0) + Math.imul(a[at + 1] ?? 0, b[at + 1] ?? 0);
    sum = (sum + first + Math.imul(a[at + 2] ?? 0, b[at + 2] ?? 0) + Math.imul(a[at + 3] ?? 0, b[at + 3] ?? 0)) | 0;
  }
  return sum * scale * other;
}

function scaledTo(most: number, vector: ArrayLike<number>): number[] {
  const values = Array.from(vector);
  const largest = Math.max(...values.map(Math.abs)) || 1;
  return values.map((value) => Math.round((most * value) / largest));
}

function scaleOf(values: ArrayLike<number>): number {
  let squares = 0;
  for (let at = 0; at < values.length; at++) squares += (values[at] ?? 0) ** 2;
  return 1 / (Math.sqrt(squares) || 1);
}

function recordOf(hash: string, values: Int8Array): Buffer {
  const end = HEAD + values.length;
  const record = Buffer.alloc(end + 4);
  MARK.copy(record);
  record.writeUInt16LE(values.length, MARK.length);
  record.write(hash, HEAD - HASH_BYTES, HASH_BYTES, "hex");
  record.set(values, HEAD);
  record.writeUInt32LE(checksum(record, 0, end), end);
  return record;
}

/** FNV-1a. */
function checksum(bytes: Buffer, start: number, end: number): number {
  let sum = 0x811c9dc5;
  for (let at = start; at < end; at++) sum = Math.imul(sum ^ (bytes[at] ?? 0), 0x01000193);
  return sum >>> 0;
}
