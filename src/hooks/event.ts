import type { CommandLine } from "../core/analysis/commands/step";
import type { ProposedEdit } from "../core/model/hook-events";
import type { HookRecordLine } from "../core/model/hook-record";
import { bestEffort } from "../disk/files";

/** What an agent is doing, whichever client it runs in. Paths are absolute. */
export interface HookEvent {
  session: string;
  subagent?: string;
  /** It comes from one of several subagents that run at once, and the client does not say which. */
  isAmbiguous?: boolean;
  cwd: string;
  action: Action;
}

export type Action =
  /** `isFresh` says that it has forgotten what it was told, and `isSilent` that it can be told nothing yet. */
  | { kind: "start"; isFresh: boolean; isSilent?: boolean }
  /** `paths` are the files that it attaches, which the agent then has without reading them. */
  | { kind: "prompt"; text: string; paths?: string[] }
  /** It reads or changes these. They need not all exist. */
  | { kind: "files"; paths: string[] }
  | { kind: "before-edit"; edits: ProposedEdit[] }
  | ({ kind: "before-command" } & CommandLine)
  /** `hasPassed` says that it has ended without a reported failure. It named `places`. */
  | ({ kind: "after-command"; hasPassed: () => boolean; places: string[] } & CommandLine)
  | { kind: "compaction" }
  /** For a client that does not mark a subagent's calls. One that is `starting` will be sent a prompt. */
  | { kind: "delegation"; id: string; state: SubagentState }
  /** The tool seems to read or edit files or to run a command, and its call cannot be understood. */
  | { kind: "unknown-tool"; name: string }
  /** `isRepeat` says that a hook has sent it back already. */
  | { kind: "stop"; isRepeat: boolean };

export type SubagentState = "starting" | "running" | "over";

export interface Answer {
  context?: string;
  denial?: string;
  sendBack?: string;
  /** For the person. */
  notice?: string;
  /** For the record of what hooks did. */
  record?: Pick<HookRecordLine, "action" | "saved" | "stopped" | "waived" | "left">;
}

export interface Client {
  /** The name that it gives over MCP. */
  reader: string;
  /** Whether it shows a `notice`. Otherwise the agent is asked to pass it on. */
  showsNotices: boolean;
  /** What a payload says, in the order in which to answer it. `name` is the event's, for a client whose payloads lack it. */
  read(payload: Payload, name?: string): HookEvent[];
  /** Undefined prints nothing. */
  write(answer: Answer, payload: Payload): object | undefined;
}

/** Payloads are read field by field, because loading zod would take half the time that a hook may. */
export type Payload = Partial<Record<string, unknown>>;

export function asPayload(value: unknown): Payload {
  return typeof value === "object" && value !== null ? value : {};
}

/** The first of some fields that is text. */
export function textIn(payload: Payload, ...names: string[]): string | undefined {
  return names.map((name) => payload[name]).find((value) => typeof value === "string");
}

/** A value that may have come as the text of a JSON list or object. */
export function parsed(value: unknown): unknown {
  return (typeof value === "string" && /^\s*[[{]/.test(value) && bestEffort((): unknown => JSON.parse(value))) || value;
}

export function listIn(payload: Payload, ...names: string[]): unknown[] {
  return names.map((name) => payload[name]).find((value) => Array.isArray(value)) ?? [];
}
