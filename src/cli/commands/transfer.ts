import { Option } from "@commander-js/extra-typings";
import { resolve } from "node:path";
import { HoldfastError } from "../../core/base/errors";
import { RULE_FORMATS } from "../../core/features/export/dialects";
import { shortId } from "../../core/model/memories/vocabulary";
import { TOOL_NAMES } from "../../core/analysis/rules/discover";
import type { RulesImported } from "../../core/features/import/rules";
import { gistOf } from "../../core/base/text/heading";
import { count, countMemories, oneLine } from "../../core/base/text/plain";
import { MIRROR, writeMirror, writeRuleFiles, type Exported } from "../../host/files/export-files";
import { sortImports, writeExport } from "../../host/files/transfer-files";
import type { Invocation, Program } from "../invocation";
import { allowSecretOption } from "../options";

const DEFAULT_EXPORT = "holdfast-export.jsonl";
const MOST_SHOWN = 20;

export function addTransferCommands(program: Program, cli: Invocation): void {
  program.commandsGroup("Bring in and out:");

  program
    .command("import")
    .description("import the repository's rule files and decision records, or memories from JSON")
    .argument(
      "[path...]",
      "rule files, folders, or .jsonl and .json files; without any, all rule files that can be found",
    )
    .option("--dry-run", "report what would be imported, but write nothing")
    .option("--retire", "deprecate the rules that are no longer in their files")
    .addOption(allowSecretOption())
    .action(async (paths, { retire, ...options }) => {
      const { json, ...sources } = sortImports(
        await cli.session(),
        paths.map((path) => resolve(cli.cwd, path)),
      );
      const lines = json.length > 0 ? await cli.perform("importJsonl", { files: json, ...options }) : undefined;
      const input = { ...(paths.length > 0 && sources), retire, ...options };
      const rules =
        json.length < paths.length || paths.length === 0 ? await cli.perform("importRules", input) : undefined;
      const result = {
        ...rules,
        ...lines,
        imported: (lines?.imported ?? 0) + (rules?.imported ?? 0),
        skipped: [...(lines?.skipped ?? []), ...(rules?.skipped ?? [])],
      };
      cli.print(result, () => renderImport(result, options.dryRun));
    });

  program
    .command("export")
    .description("write the shared memories as an agent's rule files, as Markdown or as JSONL")
    .addOption(
      new Option("--format <format>", "what to write").choices(["jsonl", "markdown", ...RULE_FORMATS]).default("jsonl"),
    )
    .option(
      "--out <path>",
      `the folder for rule files, or the file: by default ${MIRROR}, or standard output for JSONL`,
    )
    .option("--check", "write nothing, and exit 1 if the rule files or the Markdown are out of date")
    .option("--private", "for JSONL: include your private memories")
    .option("--history", "for JSONL: write every change; with --private, a whole backup")
    .action(async ({ format, out: given, check, private: includePrivate, history }) => {
      const session = await cli.session();
      const { root } = session.files;
      const out = given === undefined ? undefined : resolve(cli.cwd, given);
      if (format === "jsonl" ? check : (includePrivate ?? history))
        throw new HoldfastError(
          "invalid",
          check ? "--check is for rule files and Markdown." : "--private and --history are for JSONL.",
        );
      if (format !== "jsonl") {
        const exported =
          format === "markdown"
            ? writeMirror(root, (await cli.perform("renderMirror", {})).text, { out, check })
            : writeRuleFiles(root, format, await cli.perform("renderRuleFiles", { format }), { out, check });
        if (check && exported.outdated.length > 0) cli.status = 1;
        return cli.print(exported, () => renderExport(exported, check));
      }
      if (out === undefined && !cli.json)
        return cli.terminal.out(session.perform("exportJsonl", { includePrivate, history }).text);
      const path = out ?? resolve(cli.cwd, DEFAULT_EXPORT);
      const written = writeExport(session, path, { includePrivate, history }).count;
      const shown = session.files.relative(path) ?? path;
      cli.print(
        { files: [shown] },
        () => `Wrote ${history ? count(written, "change") : countMemories(written)} to ${shown}`,
      );
    });
}

function renderImport(
  result: Partial<RulesImported> & Pick<RulesImported, "imported" | "skipped"> & { inConflict?: number },
  dryRun = false,
) {
  const { imported, skipped, inConflict, files, notes = [], changes = [] } = result;
  if (files && files.length + skipped.length + changes.length === 0) return "Found no rule files or decision records.";
  const some = (lines: string[]) =>
    lines.length > MOST_SHOWN
      ? [...lines.slice(0, MOST_SHOWN), `… and ${lines.length - MOST_SHOWN} more. --json lists them all.`]
      : lines;
  const amount = (action: string) => changes.filter((change) => change.action === action).length;
  const gone = changes.filter(({ action }) => action === "gone");
  const details = [
    amount("reworded") > 0 && `${amount("reworded")} superseding an earlier wording`,
    amount("updated") > 0 && `${amount("updated")} updated`,
    amount("retired") > 0 && `${amount("retired")} retired`,
  ].filter(Boolean);
  return [
    `${dryRun ? "Would import" : "Imported"} ${countMemories(imported)}${details.length > 0 ? ` (${details.join(", ")})` : ""}.`,
    ...some(
      files?.map(({ path, tool, rules }) => `${String(rules).padStart(5)}  ${oneLine(path)}  (${TOOL_NAMES[tool]})`) ??
        [],
    ),
    ...(inConflict ? [`${inConflict} may conflict with what was here. "holdfast review" lists them.`] : []),
    ...some(
      skipped.map(({ path, reason }) => oneLine(`Skipped ${path}${reason.startsWith("line ") ? "," : ":"} ${reason}`)),
    ),
    ...some(notes.map(({ path, note }) => oneLine(`Note on ${path}: ${note}`))),
    ...(gone.length > 0 ? ["These are no longer in their files, and still apply. --retire deprecates them:"] : []),
    ...some(
      gone.map(({ id, path, content }) => `  ${shortId(id)}  ${oneLine(gistOf(content), 70)}  (${oneLine(path)})`),
    ),
  ].join("\n");
}

function renderExport({ files, outdated }: Exported, check = false): string {
  if (outdated.length === 0)
    return files.length > 0 ? `${count(files.length, "file")} up to date.` : "No shared memory belongs in this export.";
  return outdated
    .map((path) => `${check ? "Out of date:" : files.includes(path) ? "Wrote" : "Removed"} ${oneLine(path)}`)
    .join("\n");
}
