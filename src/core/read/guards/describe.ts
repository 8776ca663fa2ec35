import { count, oneLine } from "../../base/text/plain";
import type { Guard } from "../../model/memories/guard";
import type { GuardMatches } from "./preview";
import type { Violation } from "./scan";

/** "3 places in 2 files break it now". Every front end shows these words. */
export function describeMatches({ total, files, protects, unchecked, isPartial }: GuardMatches): string {
  const breaking =
    total > 0
      ? `${isPartial ? "at least " : ""}${count(total, "place")} in ${count(files, "file")} ${total === 1 ? "breaks" : "break"} it now`
      : `nothing ${isPartial ? "read so far " : ""}breaks it now`;
  return [
    protects !== undefined && `it protects ${count(protects, "file")}`,
    (protects === undefined || total > 0) && breaking,
    unchecked > 0 && `${count(unchecked, "file")} could not be checked`,
  ]
    .filter(Boolean)
    .join("; ");
}

/** "forbids db.query($$$)". */
export function describeGuard({ kind, pattern = "" }: Guard): string {
  if (kind === "protect") return "protects its files";
  const shown = oneLine(pattern, 200);
  return kind === "forbid"
    ? `forbids ${shown}`
    : kind === "forbid-text"
      ? `forbids text like /${shown}/`
      : `has a guard "${oneLine(kind, 40)}"`;
}

/** What is wrong at a place, without the memory's text. */
export function describeViolation({ guard, note }: Violation): string {
  return guard.kind === "protect" ? (note ?? "") : [`It ${describeGuard(guard)}.`, note].filter(Boolean).join(" ");
}
