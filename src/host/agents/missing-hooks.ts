import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { AgentId } from "../../core/model/agents";
import { bestEffort } from "../../disk/files";
import { missingFrom, withAddition } from "./additions";
import type { HookProblem } from "./hook-switches";
import { additionsFor } from "./setups";

/** The events and tools that a connected agent's configuration lacks, as one that an earlier release wrote does. */
export function missingHooks(agent: AgentId, root: string): HookProblem[] {
  const connect = `Run "holdfast connect ${agent}".`;
  return additionsFor(agent, { root, home: "", prefix: "" }).flatMap((addition) => {
    const path = addition.file;
    if (addition.kind === "script" && !existsSync(join(root, path)))
      return { kind: "hooks" as const, path, message: `It is missing, so some guards are not checked. ${connect}` };
    const text = addition.kind === "hooks" && bestEffort(() => readFileSync(join(root, path), "utf8"));
    const missing = text ? (bestEffort(() => missingFrom(text, addition.items)) ?? []) : [];
    if (!text || missing.length === 0) return [];
    const step =
      missingFrom(withAddition(text, addition), addition.items).length === 0
        ? connect
        : "The hook there is the team's own, so add them to its matcher by hand.";
    const message = `${path} does not run Holdfast for ${missing.join(", ")}, so some guards are not checked. ${step}`;
    return { kind: "hooks" as const, path, message };
  });
}
