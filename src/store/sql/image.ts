import { createCipheriv, createHmac, randomBytes } from "node:crypto";
import { unlinkSync } from "node:fs";
import { bestEffort, readWithRoom, removeOldTemporaryFiles, writeAtomically } from "../../disk/files";
import { inside, isReachable, type Layout, readPlace } from "../layout";
import type { Database } from "./database";
import { SCHEMA_VERSION, SEAL_LENGTH, SEAL_MARK } from "./schema";

// `memory.db` is sealed with a keyed hash of its own bytes, and the key is the token in the personal folder. One check
// therefore catches a file that is damaged, one that was edited with sqlite3, and one that came with a checkout. The
// hash is GMAC, which is six times as fast as an HMAC. The seal is a nonce and then the hash, each in hex.

const USER_VERSION_OFFSET = 60;
const NONCE_LENGTH = SEAL_LENGTH / 2;
const HOUR = 3_600_000;

/** The saved database if it can be trusted, with room behind it to grow, or "newer" if a later Holdfast wrote it. */
export function loadImage(layout: Layout): Buffer | "newer" | undefined {
  const place = imagePlace(layout);
  const read = bestEffort(() => (isReachable(place) ? readWithRoom(place.path) : undefined));
  const image = read?.bytes.subarray(0, read.length);
  if (!image || image.length < 100 || image.toString("latin1", 0, 16) !== "SQLite format 3\0") return undefined;
  const version = image.readUInt32BE(USER_VERSION_OFFSET);
  if (version !== SCHEMA_VERSION) return version > SCHEMA_VERSION ? "newer" : undefined;
  const token = readToken(layout);
  const { hash, expected } = (token && bestEffort(() => sealOf(image, token, layout))) ?? {};
  return hash && hash.toString() === expected ? read?.bytes : undefined;
}

/** Does nothing where saving would change a file that git tracks, or put private memories in one. */
export function saveImage(layout: Layout, database: Database, complete: () => void): void {
  if (!layout.mayKeepCaches() || layout.options.isLocalTracked()) return;
  const scratch = layout.make(inside(layout.local, "tmp"));
  // Where the personal folder cannot be written, the file still serves sqlite3, and is rebuilt at each start.
  const token = readToken(layout) ?? bestEffort(() => createToken(layout)) ?? randomBytes(32);
  complete();
  const start = SEAL_MARK + randomBytes(NONCE_LENGTH / 2).toString("hex");
  database.run("UPDATE seal SET value = ?", start.padEnd(SEAL_MARK.length + SEAL_LENGTH, "0"));
  const image = database.bytes();
  const { hash, expected } = sealOf(image, token, layout);
  hash.write(expected);
  writeAtomically(imagePlace(layout).path, image, scratch, false);
  removeOldTemporaryFiles(scratch, HOUR);
}

export function discardImage(layout: Layout): void {
  const { path } = imagePlace(layout);
  if (isReachable(layout.local) && !layout.options.isLocalTracked()) bestEffort(() => unlinkSync(path));
}

function imagePlace(layout: Layout) {
  return inside(layout.local, "memory.db");
}

/** A view of the bytes that hold the hash, and what they should be. */
function sealOf(image: Buffer, token: Buffer, layout: Layout): { hash: Buffer; expected: string } {
  const mark = image.indexOf(SEAL_MARK);
  if (mark < 0) throw new Error("The database has no seal.");
  const nonce = mark + SEAL_MARK.length;
  const [start, end] = [nonce + NONCE_LENGTH, nonce + SEAL_LENGTH];
  // Outside git an archive could bring the token along too, so the workspace's path is part of the key.
  const key = createHmac("sha256", token).update(layout.options.root).digest();
  const cipher = createCipheriv("aes-256-gcm", key, image.subarray(nonce, start));
  cipher.setAAD(image.subarray(0, start)).setAAD(image.subarray(end)).final();
  return { hash: image.subarray(start, end), expected: cipher.getAuthTag().toString("hex") };
}

function readToken(layout: Layout): Buffer | undefined {
  const token = readPlace(inside(layout.personal, "token"));
  return token?.length === 64 ? token : undefined;
}

/** If two processes race, the loser's database fails its check once and is rebuilt. */
function createToken(layout: Layout): Buffer {
  const token = Buffer.from(randomBytes(32).toString("hex"));
  writeAtomically(inside(layout.personal, "token").path, token, layout.make(inside(layout.personal, "tmp")), false);
  return token;
}
