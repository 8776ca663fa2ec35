import { constants, getPriority, setPriority } from "node:os";

// The editor tests run beside these, and cannot be split over cores, so they go first.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
