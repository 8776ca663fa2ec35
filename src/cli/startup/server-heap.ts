import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from "node:v8";

// A server stays for days, and by default V8 spends much memory on it: a heap of four times what is in use, and a young
// generation of 32 MB. Their limits can only be set on Node's command line, which is the client's. Their growth can be
// set at any time.

/** At half of this, writes and packs are a sixth slower. */
const YOUNG_BYTES = 8 * 2 ** 20;
/** Outside the heap, which is mostly the database. Beside this much, thrift saves little and slows the queries. */
const LARGE_STORE_BYTES = 160 * 2 ** 20;

const flagsFor = (youngFactor: number, oldPercent: number) =>
  `--semi-space-growth-factor=${youngFactor} --heap-growing-percent=${oldPercent}`;
const [STARTING, THRIFTY, ROOMY] = [flagsFor(2, 15), flagsFor(1, 15), flagsFor(2, 60)];

let current: string | undefined;

/** The flags that bytecode is loaded and saved under. After `limitHeap`, they last until the next collection. */
export function setStartingFlags(): void {
  set(STARTING);
}

/** The young generation may grow only while it is small, as it is again after a quiet spell. */
export function limitHeap(): void {
  const adjust = () => {
    const young = getHeapSpaceStatistics().find((space) => space.space_name === "new_space")?.space_size ?? 0;
    set(getHeapStatistics().external_memory > LARGE_STORE_BYTES ? ROOMY : young >= YOUNG_BYTES ? THRIFTY : STARTING);
  };
  adjust();
  new PerformanceObserver(adjust).observe({ type: "gc" });
}

function set(flags: string): void {
  if (flags !== current) setFlagsFromString(flags);
  current = flags;
}
