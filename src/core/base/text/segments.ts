import { inert } from "./plain";

export interface Segment {
  kind: "prose" | "code" | "block";
  text: string;
}

const CODE = /(?:^|\n)```[^`\n]*\n([\s\S]*?)\n```(?:\n|$)|`([^`\n]+)`/g;

/** Memory text has two kinds of formatting, code spans and fenced blocks. All the rest is literal. */
export function segmentsOf(raw: string): Segment[] {
  const text = inert(raw);
  const segments: Segment[] = [];
  let end = 0;
  for (const match of text.matchAll(CODE)) {
    segments.push({ kind: "prose", text: text.slice(end, match.index) });
    segments.push(match[1] === undefined ? { kind: "code", text: match[2] ?? "" } : { kind: "block", text: match[1] });
    end = match.index + match[0].length;
  }
  return [...segments, { kind: "prose" as const, text: text.slice(end) }].filter((segment) => segment.text !== "");
}
