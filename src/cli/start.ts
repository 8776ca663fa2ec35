#!/usr/bin/env node
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runCompiled } from "./startup/code-cache";
import { commandIn } from "./startup/command";
import { limitHeap, setStartingFlags } from "./startup/server-heap";

/** A hash of `program.js`, which the build fills in. */
declare const PROGRAM_HASH: string;

const program = join(__dirname, "program.js");

// The server runs other code than a command does, so each has a cache of its own.
if (commandIn(process.argv.slice(2)) === "mcp") {
  // Optimizing SQLite takes much memory, and SQLite is a small part of a call. The cache depends on the flags.
  setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
  setStartingFlags();
  runCompiled(program, `${PROGRAM_HASH}-server`, setStartingFlags);
  limitHeap();
} else runCompiled(program, `${PROGRAM_HASH}-command`);
