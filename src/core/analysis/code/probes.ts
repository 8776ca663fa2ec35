import type { Snapshot } from "../../model/anchors/anchor";
import { lineHashes } from "./fingerprint";
import { shareInCommon } from "./source";

const MAX_PROBES = 3;
const SKETCH_SIZE = 16;

/** The hashes of the code's longest lines. A file that has none of them is not worth searching for it. */
export function probesOf({ code }: Snapshot): number[] {
  if (!code) return [];
  const longest = code
    .split("\n")
    .map((line) => line.trim())
    .sort((a, b) => b.length - a.length);
  return [...lineHashes(longest.slice(0, MAX_PROBES).join("\n"))];
}

/** A file's lowest line hashes. They are a fair sample of it, and two versions of a file share most of theirs. */
export function sketchOf(hashes: Uint32Array): string {
  return Array.from(hashes.subarray(0, SKETCH_SIZE), (hash) => hash.toString(16)).join(" ");
}

export function readSketch(sketch: string): number[] {
  return sketch
    .split(" ")
    .filter(Boolean)
    .map((hash) => parseInt(hash, 16));
}

/** From 0 to 1: an estimate of the share of lines that a file has in common with the one that was sketched. */
export function sketchSimilarity(sketch: number[], hashes: Uint32Array): number {
  return shareInCommon(sketch, hashes, Math.min(hashes.length, SKETCH_SIZE));
}
