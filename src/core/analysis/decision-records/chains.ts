import { posix } from "node:path";
import { distinct } from "../../base/lists";
import { type Claim, numberOf } from "./links";
import type { DecisionRecord } from "./records";

const RECORD_SERIES = /^(m?adrs?|[a-z]?dr|ad|no|nr|)$/i;

/** For each superseded record's path, its successors' paths. An ambiguous reference gives a note, never a guess. */
export function resolveClaims(records: DecisionRecord[]): {
  successors: Map<string, Set<string>>;
  notes: { path: string; note: string }[];
} {
  const successors = new Map<string, Set<string>>();
  const doubts: { record: DecisionRecord; claim: Claim; found: DecisionRecord[] }[] = [];
  for (const record of records) {
    for (const claim of record.claims) {
      const found = candidatesFor(claim, record, records);
      const [other, rival] = found;
      if (!other || rival) doubts.push({ record, claim, found });
      const [old, fresh] = claim.isOld ? [record, other] : [other, record];
      // A record that is only proposed, or was rejected, replaces nothing by saying so.
      const counts =
        claim.isOld || (record.rule.status !== "candidate" && !record.rule.content.startsWith("Rejected: "));
      if (old && fresh && !rival && counts)
        successors.set(old.path, (successors.get(old.path) ?? new Set<string>()).add(fresh.path));
    }
  }
  const notes = doubts
    .filter(
      ({ record, found }) =>
        !found.some(({ path }) => successors.get(record.path)?.has(path) ?? successors.get(path)?.has(record.path)),
    )
    .map(({ record: { path }, claim, found }) => {
      const cause =
        found.length > 1
          ? `is ambiguous: ${found.map((each) => posix.basename(each.path)).join(" or ")}`
          : "matches no record";
      return {
        path,
        note: `Its ${claim.isOld ? "successor" : "predecessor"} "${claim.text}" ${cause}, so no link was made.`,
      };
    });
  return { successors, notes: distinct(notes, ({ path, note }) => path + note) };
}

function candidatesFor(
  { link, number, text, series = "" }: Claim,
  own: DecisionRecord,
  records: DecisionRecord[],
): DecisionRecord[] {
  const others = records.filter((record) => record !== own);
  const folder = posix.dirname(own.path);
  const target =
    link &&
    decoded(link)
      .replace(/[#?].*/, "")
      .toLowerCase();
  const linked = target
    ? others.filter(
        ({ path }) =>
          path.toLowerCase() === posix.join(folder.toLowerCase(), target) || target.endsWith(`/${path.toLowerCase()}`),
      )
    : [];
  if (linked.length > 0 || /^https?:/.test(link ?? "")) return linked;
  // "RFC 7" is one of these records only if they are named so.
  if (!RECORD_SERIES.test(series) && !posix.basename(own.path).toLowerCase().startsWith(series.toLowerCase()))
    return [];
  const wanted = number ?? numberOf(posix.basename(target ?? ""));
  const numbered = others.filter(
    ({ path }) => wanted !== undefined && posix.dirname(path) === folder && numberOf(posix.basename(path)) === wanted,
  );
  // The link is broken, so its number may be out of date too. The title must then agree.
  const words = (title: string): string[] => title.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
  const said = words(text.replace(/\.(md|adoc)$/, ""));
  const agrees = (record: DecisionRecord) =>
    said.filter((word) => words(`${record.title} ${posix.basename(record.path)}`).includes(word)).length >=
    said.length / 2;
  return link === undefined ? numbered : numbered.filter(agrees);
}

function decoded(link: string): string {
  try {
    return decodeURIComponent(link);
  } catch {
    return link;
  }
}
