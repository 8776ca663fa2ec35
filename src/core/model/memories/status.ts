import { DAY } from "../../base/time";
import type { StoredMemory } from "./memory";
import type { Status } from "./vocabulary";

// Promotion by use and decay are computed on each read, and never written.

/** The confidence and the uses from which a memory has each status. */
export const BANDS = { active: { confidence: 0.7, uses: 3 }, stable: { confidence: 0.85, uses: 10 } } as const;

export const HALF_LIFE_DAYS = 365;
/** What a verification adds to the confidence, and how high verifications can take it. */
export const VERIFYING = { gain: 0.05, ceiling: 0.95 } as const;

/** `uses` is only asked when the answer could matter. */
export function statusByUse(written: Status, confidence: number, uses: () => number): Status {
  const earns = ({ confidence: least, uses: fewest }: (typeof BANDS)["active" | "stable"]) =>
    confidence >= least && uses() >= fewest;
  if (written === "deprecated" || written === "stable") return written;
  return earns(BANDS.stable) ? "stable" : written === "candidate" && earns(BANDS.active) ? "active" : written;
}

type Dated = Pick<StoredMemory, "lastVerified" | "createdAt">;

/** Age counts in calendar days, so that all memories age at one moment and keep their order through the day. */
export function dayOf(time: number): number {
  return Math.floor(time / DAY);
}

export function dayVerified(memory: Dated): number {
  return dayOf(Date.parse(memory.lastVerified ?? memory.createdAt));
}

export function daysUnverified(memory: Dated, now: Date): number {
  return Math.max(0, dayOf(now.getTime()) - dayVerified(memory));
}

/** What its confidence counts for in ranking. */
export function weightOf(memory: StoredMemory, now: Date): number {
  return weightAfter(memory, daysUnverified(memory, now));
}

export function weightAfter({ confidence, priority }: Pick<StoredMemory, "confidence" | "priority">, days: number) {
  const halvings = priority === "critical" || days <= 0 ? 0 : days / HALF_LIFE_DAYS;
  return Math.round(confidence * 0.5 ** halvings * 1e6) / 1e6;
}
