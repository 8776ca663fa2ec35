import type { ErrorCode } from "../../core/base/errors";
import type { Input, UseCase } from "../../core/features/use-cases";

/** The text of each file that has been edited since the last request, or null once it is saved or closed. */
export type Unsaved = [path: string, text: string | null][];

export type Command =
  | { kind: "perform"; name: UseCase; input: Input<UseCase>; asOf?: string; unsaved: Unsaved }
  /** Files in the workspace came, went or changed. */
  | { kind: "refresh" }
  /** A change file was edited in place. */
  | { kind: "rescan" }
  /** Search by meaning was turned on or off. */
  | { kind: "embed" }
  | { kind: "close" };

export type Request = Command & {
  id: number;
  root: string;
  trusted: boolean;
  /** Asks for progress. Its one number turns 1 to cancel; it is shared memory, because a busy thread reads no messages. */
  cancel?: Int32Array;
};

export interface Progress {
  step: string;
  done: number;
  total: number;
}

export type Notice =
  | { kind: "result"; id: number; value: unknown }
  | { kind: "failure"; id: number; code?: ErrorCode; message: string; stack?: string }
  | ({ kind: "progress"; id: number } & Progress)
  | { kind: "cancelled"; id: number }
  | { kind: "changed"; root: string }
  /** The user should hear of it. */
  | { kind: "warning"; message: string }
  | { kind: "log"; message: string };
