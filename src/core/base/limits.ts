import { HoldfastError } from "./errors";
import { withCommas } from "./text/plain";

const MEGABYTE = 1024 * 1024;

export const LIMITS = {
  contentLength: 10_000,
  anchors: 100,
  guards: 20,
  guardLength: 1000,
  guardedFileBytes: 2 * MEGABYTE,
  globLength: 1024,
  globExpansions: 256,
  importBytes: 256 * MEGABYTE,
  changeBytes: 32 * MEGABYTE,
  memoriesPerChange: 1000,
  filesInRequest: 10_000,
  waitingProposals: 2000,
  draftTasks: 200,
  draftsOnTask: 200,
  clock: 2 ** 48,
} as const;

/** Refuses an amount past its limit, naming both. */
export function enforceLimit(subject: string, amount: number, limit: number, unit: string): void {
  if (amount <= limit) return;
  const show = (value: number) => withCommas(value);
  throw new HoldfastError("limit", `${subject} has ${show(amount)} ${unit}; the limit is ${show(limit)}.`);
}

export function enforceSize(subject: string, bytes: number, limit: number): void {
  enforceLimit(subject, Math.ceil(bytes / MEGABYTE), limit / MEGABYTE, "MB");
}
