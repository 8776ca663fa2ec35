import { parse, type ParseError } from "jsonc-parser";
import * as z from "zod";
import { parseBlocks, textOf } from "../../analysis/rules/blocks";
import { inferType } from "../../analysis/rules/infer-type";
import { exampleOf, wordsIn } from "../../analysis/rules/prose";
import type { Rule, SourceFile } from "../../analysis/rules/rule";
import { HoldfastError } from "../../base/errors";
import type { AnchorInput } from "../../model/anchors/schema";
import type { WorkspaceFiles } from "../../ports/files";

const position = z.object({ line: z.int().min(1) });
const stepSchema = z.object({
  description: z.string().catch(""),
  title: z.string().optional().catch(undefined),
  file: z.string().optional().catch(undefined),
  directory: z.string().optional().catch(undefined),
  line: z.int().min(1).optional().catch(undefined),
  pattern: z.string().optional().catch(undefined),
  selection: z.object({ start: position, end: position }).optional().catch(undefined),
});
const tourSchema = z.object({ title: z.string().catch(""), steps: z.array(stepSchema) });

/** Each step that is about a place in the code. A tour's commands are never read. */
export function readTour(files: WorkspaceFiles, { base }: SourceFile, text: string): Rule[] {
  const errors: ParseError[] = [];
  const tour = tourSchema.safeParse(parse(text.replace(/^\uFEFF/, ""), errors, { allowTrailingComma: true })).data;
  if (!tour || errors.length > 0) throw new HoldfastError("invalid", "It is not a tour: JSON with a list of steps.");
  let searchedTo = text.indexOf('"steps"');
  return tour.steps.flatMap((step): Rule[] => {
    searchedTo = Math.max(searchedTo, text.indexOf('"description"', searchedTo + 1));
    // `>> text` is a tour's way to offer a shell command.
    const body = parseBlocks(
      step.description.replace(/^>> .*/gm, "").replace(/\[([^\]]*)\]\(command:[^\n]*?\)(?!["\]])/g, "$1"),
    )
      .map((block) => textOf(block, exampleOf))
      .filter(Boolean)
      .join("\n");
    const anchor = anchorOf(files, base, step);
    if (
      wordsIn(body) < 3 ||
      (!anchor && /^(\w+\n)?\W*(welcome|congrat|thanks?|that['’]s (it|all)|well done)|click '?next/i.test(body))
    )
      return [];
    const heading = [...new Set([tour.title, step.title])].filter(Boolean).join(" › ");
    const type = inferType("", body);
    const line = text.slice(0, searchedTo).split("\n").length;
    return [
      {
        line,
        type: type === "style_rule" ? "learning" : type,
        content: heading ? `${heading}:\n${body}` : body,
        anchors: anchor ? [anchor] : [],
      },
    ];
  });
}

function anchorOf(
  files: WorkspaceFiles,
  base: string,
  { file, directory, line, pattern, selection }: z.output<typeof stepSchema>,
): AnchorInput | undefined {
  if (!file) return directory ? `./${base}${directory.replace(/\/?$/, "/")}` : undefined;
  const path = `./${base}${file}`;
  const lines = files.read(base + file)?.split("\n") ?? [];
  // A pattern from a file is not run as one. Its longest literal run finds the line well enough.
  const [literal] = (
    pattern
      ?.replace(/\[(?:\\.|[^\]])*\]|\\[a-z]|\{[\d,]*\}/gi, "\0")
      .replace(/(\\.)|[\^$.*+?()|]/g, (_, escaped?: string) => escaped?.charAt(1) ?? "\0")
      .split("\0") ?? []
  ).sort((a, b) => b.length - a.length);
  const [startLine, endLine] = selection
    ? [selection.start.line, selection.end.line]
    : [line ?? (literal?.trim() ? lines.findIndex((each) => each.includes(literal)) + 1 : 0)];
  return startLine > 0 && (lines.length === 0 || (endLine ?? startLine) <= lines.length)
    ? { path, startLine, endLine: Math.max(startLine, endLine ?? 0) }
    : { kind: "path", path };
}
