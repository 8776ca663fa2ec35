#!/usr/bin/env node
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runCompiled } from "../host/code-cache";

/** A hash of `program.js`, which the build fills in. */
declare const PROGRAM_HASH: string;

const isServer = process.argv.includes("mcp");

// A server stays for days, and V8 would let its heap grow to four times what is in use. The bytecode cache depends on
// the flags, so they are set first.
if (isServer) setFlagsFromString("--heap-growing-percent=25");

// The server runs other code than a command does, so each has a cache of its own.
runCompiled(join(__dirname, "program.js"), `${PROGRAM_HASH}-${isServer ? "server" : "command"}`);
