import { createHmac, randomBytes } from "node:crypto";
import { unlinkSync } from "node:fs";
import { bestEffort, sweep, writeAtomically } from "./disk";
import { inside, isReachable, readPlace, type Layout } from "./layout";
import { SCHEMA_VERSION, SEAL_LENGTH, SEAL_MARK } from "./schema";

// `memory.db` is sealed with a keyed hash of its own bytes, and the key is the token in the personal folder. One check
// therefore catches a file that is damaged, one that was edited with sqlite3, and one that came with a checkout.

const USER_VERSION_OFFSET = 60;
const HOUR = 3_600_000;

/** The saved database if it can be trusted, or "newer" if a later Holdfast wrote it. */
export function loadImage(layout: Layout): Buffer | "newer" | undefined {
  const image = readPlace(imagePlace(layout));
  if (!image || image.length < 100 || image.toString("latin1", 0, 16) !== "SQLite format 3\0") return undefined;
  const version = image.readUInt32BE(USER_VERSION_OFFSET);
  if (version !== SCHEMA_VERSION) return version > SCHEMA_VERSION ? "newer" : undefined;
  const token = readToken(layout);
  const seal = sealOf(image);
  return token && seal?.toString() === computeSeal(image, token, layout) ? image : undefined;
}

/** Does nothing where saving would change a file that git tracks, or put private memories in one. */
export function saveImage(layout: Layout, build: () => Uint8Array): void {
  if (!layout.mayKeepCaches() || layout.options.isLocalTracked()) return;
  const scratch = layout.make(inside(layout.local, "tmp"));
  // Where the personal folder cannot be written, the file still serves sqlite3, and is rebuilt at each start.
  const token = readToken(layout) ?? bestEffort(() => createToken(layout)) ?? randomBytes(32);
  const bytes = build();
  const image = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  sealOf(image)?.write(computeSeal(image, token, layout));
  writeAtomically(imagePlace(layout).path, image, scratch, false);
  sweep(scratch, HOUR);
}

export function discardImage(layout: Layout): void {
  const { path } = imagePlace(layout);
  if (isReachable(layout.local) && !layout.options.isLocalTracked()) bestEffort(() => unlinkSync(path));
}

function imagePlace(layout: Layout) {
  return inside(layout.local, "memory.db");
}

/** A view of the bytes that hold the seal. */
function sealOf(image: Buffer): Buffer | undefined {
  const mark = image.indexOf(SEAL_MARK);
  return mark < 0 ? undefined : image.subarray(mark + SEAL_MARK.length, mark + SEAL_MARK.length + SEAL_LENGTH);
}

/** Outside git an archive could bring the token along too, so the workspace's path is sealed with it. */
function computeSeal(image: Buffer, token: Buffer, layout: Layout): string {
  const start = image.indexOf(SEAL_MARK) + SEAL_MARK.length;
  return createHmac("sha256", token)
    .update(layout.options.root)
    .update(image.subarray(0, start))
    .update(image.subarray(start + SEAL_LENGTH))
    .digest("hex");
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
