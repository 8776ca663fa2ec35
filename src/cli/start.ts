#!/usr/bin/env node
import { join } from "node:path";
import { runCompiled } from "../host/code-cache";

/** A hash of `program.js`, which the build fills in. */
declare const PROGRAM_HASH: string;

// The server runs other code than a command does, so each has a cache of its own.
runCompiled(join(__dirname, "program.js"), `${PROGRAM_HASH}-${process.argv.includes("mcp") ? "server" : "command"}`);
