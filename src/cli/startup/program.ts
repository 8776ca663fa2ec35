import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runCompiled } from "../../host/user/code-cache";
import { limitHeap, setStartingFlags } from "./server-heap";

/** A hash of `program.js`, which the build fills in. */
declare const PROGRAM_HASH: string;

export function startProgram(isServer: boolean): void {
  const program = join(__dirname, "program.js");

  // The server runs other code than a command does, so each has a cache of its own.
  if (isServer) {
    // Optimizing SQLite takes much memory, and SQLite is a small part of a call. The cache depends on the flags.
    setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
    setStartingFlags();
    runCompiled(program, `${PROGRAM_HASH}-server`, setStartingFlags);
    limitHeap();
  } else runCompiled(program, `${PROGRAM_HASH}-command`);
}
