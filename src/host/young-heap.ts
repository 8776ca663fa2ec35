import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

// The limit of V8's young generation can only be set on Node's command line, which is the client's. Its growth can be
// switched off at any time.

/** A quarter of V8's own limit. At half of this, writes and packs are a sixth slower. */
const ENOUGH_BYTES = 8 * 2 ** 20;
const USUAL_GROWTH = 2;

let growth = USUAL_GROWTH;

/** Lets the young generation grow only while it is small, as it is again after a quiet spell. */
export function limitYoungHeap(): void {
  const adjust = () => {
    const young = getHeapSpaceStatistics().find((space) => space.space_name === "new_space");
    setGrowth(young && young.space_size >= ENOUGH_BYTES ? 1 : USUAL_GROWTH);
  };
  adjust();
  new PerformanceObserver(adjust).observe({ type: "gc" });
}

/** Puts V8's flag back, until the next collection. */
export function releaseYoungHeap(): void {
  setGrowth(USUAL_GROWTH);
}

function setGrowth(factor: number): void {
  if (factor !== growth) setFlagsFromString(`--semi-space-growth-factor=${factor}`);
  growth = factor;
}
