import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runCompiled } from "../host/user/code-cache";
import type { Action } from "./event";
import type * as Store from "./store";

/** A hash of `hook-store.js`, which the build fills in. */
declare const STORE_HASH: string;

export function loadStore(kind: Action["kind"]): typeof Store {
  // A hook ends before optimizing SQLite could pay off, and would take a third longer for it.
  setFlagsFromString("--liftoff-only");
  // Only code that has run is in a cache, so each kind of event has its own.
  return runCompiled(join(__dirname, "hook-store.js"), `${STORE_HASH}-${kind}`) as typeof Store;
}
