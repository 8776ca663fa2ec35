import type { StoredMemory } from "../memories/memory";
import type { Status } from "../memories/vocabulary";
import { DAY } from "./expiry";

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

/** In calendar days, so that all memories age at one moment and keep their order through the day. */
export function daysUnverified(memory: Pick<StoredMemory, "lastVerified" | "createdAt">, now: Date): number {
  const dayOf = (time: number) => Math.floor(time / DAY);
  return Math.max(0, dayOf(now.getTime()) - dayOf(Date.parse(memory.lastVerified ?? memory.createdAt)));
}

/** What its confidence counts for in ranking. */
export function weightOf(memory: StoredMemory, now: Date): number {
  const halvings = memory.priority === "critical" ? 0 : daysUnverified(memory, now) / HALF_LIFE_DAYS;
  return Number((memory.confidence * 0.5 ** halvings).toPrecision(6));
}
