/** What a guard stopped: an edit, a forbidden command, a commit or push that owed a command, or a stop. */
export const STOPPED_ACTIONS = ["edit", "command", "commit", "stop"] as const;
export type StoppedAction = (typeof STOPPED_ACTIONS)[number];

/** What one hook did. It has ids and numbers alone, and never a prompt, code or a command. */
export interface HookRecordLine {
  time: number;
  session: string;
  /** Of all that it told the agent. */
  characters?: number;
  /** At a start: of the sections that `slim` has moved out of what the agent loads. */
  saved?: number;
  action?: StoppedAction;
  /** The ids of the memories whose guards stopped the agent, that it waived, and that it left broken. */
  stopped?: string[];
  waived?: string[];
  left?: string[];
}

export const RECORD_DAYS = 30;
