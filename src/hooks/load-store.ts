import { join } from "node:path";
import { runCompiled } from "../host/user/code-cache";
import type { Action } from "./event";
import type * as Store from "./store";

/** A hash of `hook-store.js`, which the build fills in. */
declare const STORE_HASH: string;

export function loadStore(kind: Action["kind"]): typeof Store {
  // Only code that has run is in a cache, so each kind of event has its own.
  return runCompiled(join(__dirname, "hook-store.js"), `${STORE_HASH}-${kind}`) as typeof Store;
}
