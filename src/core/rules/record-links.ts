import { posix } from "node:path";
import * as z from "zod";
import { distinct } from "../fold/row";
import { flatten, type Block } from "./blocks";
import type { DecisionRecord } from "./records";

/** One record's word that it supersedes another, or is superseded by it. */
export interface Claim {
  isOld: boolean;
  /** As it was written. */
  text: string;
  link?: string;
  number?: number;
}

const SUPERSEDED = /\b(?:super[sc]eded(?:[ -]by)?|replaced[ -]by|obsoleted by|(?:ersetzt|abgelöst) durch)\b:?/i;
const SUPERSEDES = /\b(?:super[sc]edes|replaces|obsoletes|ersetzt(?! durch))\b:?/i;
/** The old record stays in force. */
const PARTIAL = /\b(part(ly|ial(ly)?|s? of)|in part|amend\w*|teilweise|not|will|would|may|might)\b/i;

const relationsSchema = z.array(z.object({ type: z.string(), target: z.string() }));

/** What the front matter, the status and lines of their own state. A remark within prose is not enough. */
export function claimsIn(
  fields: Record<string, unknown>,
  status: Block[],
  blocks: Block[],
  isTemplate: (line: string) => boolean,
): Claim[] {
  const listed = Object.entries(fields).flatMap(([key, value]) =>
    [value]
      .flat()
      .flatMap((each) =>
        typeof each === "string" ? [key === "status" ? each : `${key.replaceAll("_", " ")} ${each}`] : [],
      ),
  );
  const relations =
    relationsSchema.safeParse(fields.relations).data?.map(({ type, target }) => `${type} ${target}`) ?? [];
  const startsWithVerb = (line: string) =>
    [SUPERSEDED, SUPERSEDES].some(
      (verb) =>
        verb.exec(line.replace(/^[^\p{L}]*(this (adr|record|decision) (is |was |has been )?)?/iu, ""))?.index === 0,
    );
  const lines = [
    ...[...listed, ...relations].filter(startsWithVerb).map((text) => ({ text, links: [] })),
    ...status.flatMap(linesOf),
    ...flatten(blocks)
      .filter(({ kind }) => kind === "paragraph")
      .flatMap(linesOf)
      .filter(({ text }) => startsWithVerb(text)),
  ];
  return lines.filter(({ text }) => !isTemplate(text)).flatMap(({ text, links }) => claimsOf(text, links));
}

/** Each statement by itself, also where several are wrapped into one paragraph. */
function linesOf({ text, links }: Block) {
  return text
    .split(/\n|(?<=[).\d]) (?=Super[sc]ede|Amend|Partial|Partly)/)
    .map((line) => ({ text: line, links: links.filter((link) => line.includes(link.text)) }));
}

function claimsOf(text: string, links: Block["links"]): Claim[] {
  const verb = SUPERSEDED.exec(text) ?? SUPERSEDES.exec(text);
  if (!verb) return [];
  const [rest = ""] = text
    .slice(verb.index + verb[0].length)
    .split(/[,;] (?:see|amend|relat)|\. (?=[A-Z][a-z]+ [a-z]+ )(?<!\d\. )/);
  const named = links.filter((link) => rest.includes(link.text));
  const outside = named.reduce((left, link) => left.replace(link.text, "").replace(/\([^)]*\.\w+[^)]*\)/, ""), rest);
  if (PARTIAL.test(text.slice(0, verb.index) + outside.replace(/[:(].*(?<!part\w*\)?)$/, ""))) return [];
  const isOld = SUPERSEDED.test(verb[0]);
  if (named.length > 0)
    return named.map((link) => ({ isOld, text: link.text, link: link.target, number: numberOf(link.text) }));
  const files = rest.match(/[\w./-]+\.md\b/g) ?? [];
  if (files.length > 0) return files.map((link) => ({ isOld, text: link, link }));
  // Only the numbers straight after the verb: a title or a date can hold others.
  const [references = ""] = /^(?:[\s,&[\]]|and|und|[a-z]{0,4}[ #-]*\d+(?![\d-]|\.\d))+/i.exec(rest) ?? [];
  return Array.from(references.matchAll(/\d+/g), ([digits]) => ({
    isOld,
    text: references.trim(),
    number: Number(digits),
  }));
}

function numberOf(name: string): number | undefined {
  const digits = /^[a-z]{0,4}[ #_-]*(\d+)/i.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** For each superseded record's path, its successors' paths. What is ambiguous is said, and never guessed. */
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
  { link, number, text }: Claim,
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
  const wanted = number ?? numberOf(posix.basename(target ?? ""));
  const numbered = others.filter(
    ({ path }) => wanted !== undefined && posix.dirname(path) === folder && numberOf(posix.basename(path)) === wanted,
  );
  // The link is broken, so its number may be out of date too. The title must then agree.
  const words = (title: string): string[] => title.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
  const said = words(text.replace(/\.md$/, ""));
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
