import { parse, type ParseError, printParseErrorCode, stripComments } from "jsonc-parser";
import { parseJson } from "../model/changes/read";

/** In an array, an item's number stands for its line. */
export interface JsonItem {
  line: number;
  json?: unknown;
  fault?: string;
}

/** The items of a JSON or JSONL file. Comments, and a code fence around them as a chat adds, are ignored. */
export function readJsonItems(raw: string): JsonItem[] {
  const text = withoutFence(raw);
  const plain = parseJson(text);
  if (plain !== undefined) return itemsOf(plain);

  const lines = text.split(/\r\n?|\n/).map((source, index) => ({ source: source.trim(), line: index + 1 }));
  const filled = lines.filter(({ source }) => source !== "" && !source.startsWith("//"));
  // JSON that spans lines opens with a bracket or a comment, where JSONL has a whole object.
  const opening = filled[0]?.source ?? "";
  if (!/^(\[|\{$|\{ *"memories"|\/\*)/.test(opening) || parseJson(opening) !== undefined)
    return filled.map(({ source, line }) => {
      const json = parseJson(source) ?? parseJson(stripComments(source));
      return json === undefined
        ? { line, fault: "It is not JSON. Each line must be one whole JSON object." }
        : { line, json };
    });

  const errors: ParseError[] = [];
  const json: unknown = /[[{]{100}/.test(text.replace(/\s/g, ""))
    ? undefined
    : parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (json !== undefined && !error) return itemsOf(json);
  const cause = error
    ? printParseErrorCode(error.error)
        .replace(/(?<=.)[A-Z]/g, " $&")
        .toLowerCase()
    : "nested too deeply";
  return [{ line: text.slice(0, error?.offset ?? 0).split("\n").length, fault: `It is not valid JSON: ${cause}.` }];
}

/** Keeps only what is inside the first code fence, if there is one. Line numbers stay as they are. */
function withoutFence(text: string): string {
  const [, before, inside] = /^([^]*?^ *```.*$)([^]*?)(?:^ *```|(?![^]))/m.exec(text.includes("```") ? text : "") ?? [];
  return before === undefined ? text : before.replace(/[^\n]/g, "") + (inside ?? "");
}

/** An array, what `list --json` prints, or one memory. */
function itemsOf(json: unknown): JsonItem[] {
  const list: unknown = typeof json === "object" && json !== null && "memories" in json ? json.memories : json;
  return (Array.isArray(list) ? (list as unknown[]) : [json]).map((item, index) => ({ line: index + 1, json: item }));
}
