#!/usr/bin/env node
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runCompiled } from "../host/code-cache";
import { limitYoungHeap, releaseYoungHeap } from "../host/young-heap";

/** A hash of `program.js`, which the build fills in. */
declare const PROGRAM_HASH: string;

const isServer = process.argv.includes("mcp");

// A server stays for days, and by default V8 spends much memory on it: on a heap of four times what is in use, and on
// optimizing SQLite, which is a small part of a call. The bytecode cache depends on the flags, so these come first.
if (isServer) setFlagsFromString("--heap-growing-percent=15 --no-wasm-dynamic-tiering --no-wasm-tier-up");

// The server runs other code than a command does, so each has a cache of its own.
runCompiled(join(__dirname, "program.js"), `${PROGRAM_HASH}-${isServer ? "server" : "command"}`, releaseYoungHeap);
if (isServer) limitYoungHeap();
