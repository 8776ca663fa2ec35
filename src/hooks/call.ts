import type { Input, Result, UseCase } from "../core/features/use-cases";
import type { AgentId } from "../core/model/agents";
import type { HookFolder } from "../host/agents/hook-folder";
import type { Action, Client } from "./event";
import type * as Guards from "./guard-answers";
import type * as Index from "./index-answers";
import type { WorkLog } from "./work-log";

/** Runs a use case. The first call loads the store, which takes most of a hook's time. */
export type Ask = <Name extends UseCase>(name: Name, input: Input<Name>) => Result<Name>;

export type IndexAnswers = typeof Index;
export type GuardAnswers = typeof Guards;

/** One hook's call in one workspace. */
export interface Call {
  agent: AgentId;
  client: Client;
  root: string;
  /** The workspace of the agent's shell. */
  home: string;
  folder: HookFolder;
  work: WorkLog;
  /** Each loads its code when it is first called. */
  index: () => IndexAnswers;
  guards: (purpose: "edit" | "command" | "run") => GuardAnswers;
}

/** Why a hook opens a workspace's store. */
export interface StoreUse {
  folder: HookFolder;
  kind: Action["kind"];
  reader: string;
}
