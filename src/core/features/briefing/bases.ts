import { attempt } from "../../base/errors";
import type { Git } from "../../ports/git";

const MAX_ARRIVALS = 3;

/** The commit and the time at which an agent's session began. */
export interface WorkStart {
  commit: string;
  time: number;
}

/** The commits that hold other people's work, newest first: those that were pulled or merged in, and the one it began at. */
export function basesOf(git: Git, start?: WorkStart): string[] {
  const fork = start && attempt(() => git.baseOf(start.commit));
  if (!start || typeof fork !== "string") return git.firstParents(1);
  return [...git.arrivedSince(fork, start.time).slice(0, MAX_ARRIVALS), fork];
}
