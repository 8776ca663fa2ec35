import { join } from "node:path";
import { runCompiled } from "../../host/user/code-cache";

/** A hash of `program.js`, which the build fills in. */
declare const PROGRAM_HASH: string;

export function startProgram(isServer: boolean): void {
  // The server runs other code than a command does, so each has a cache of its own.
  runCompiled(join(__dirname, "program.js"), `${PROGRAM_HASH}-${isServer ? "server" : "command"}`);
}
