import { readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../disk/files";
import { type HookCall, runHook } from "./run";
import type * as Store from "./store";

// The entry of `hook.js`. Most hooks have nothing new to say, so the store is a bundle of its own, loaded when needed.

/** A hash of `hook-store.js`, which the build fills in. */
declare const STORE_HASH: string;

class StoreNeeded extends Error {}

function refuse(): never {
  throw new StoreNeeded();
}

const withStore: HookCall["withStore"] = async (folder, isPatient, work) => {
  try {
    return work(refuse);
  } catch (error) {
    if (!(error instanceof StoreNeeded)) throw error;
  }
  const { runCompiled } = await import("../host/user/code-cache");
  const store = runCompiled(join(__dirname, "hook-store.js"), `${STORE_HASH}-hook`) as typeof Store;
  return store.withOpenStore(folder, isPatient, work);
};

export async function main(args: string[]): Promise<void> {
  const input = bestEffort(() => readFileSync(0, "utf8")) ?? "";
  const output = await runHook({ args, input, variables: process.env, withStore });
  bestEffort(() => writeSync(1, output));
}
