import { resolve } from "node:path";
import { Option } from "@commander-js/extra-typings";
import { MARKDOWN_PAGE, RULE_FORMATS } from "../../core/features/export/dialects";
import { renderEnforceable } from "../../core/render/terminal/suggestions";
import { renderExport, renderImport, renderJsonlExport } from "../../core/render/terminal/transfer";
import type { Invocation, Program } from "../invocation";
import { allowSecretOption } from "../options";
import { addSlimCommand } from "./slim";

const DEFAULT_EXPORT = "holdfast-export.jsonl";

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
    .option("--copy", "take the rules as they are now, and do not follow later edits to their files")
    .option("--retire", "also deprecate the rules that went from copied files, or whose whole file is gone")
    .addOption(allowSecretOption())
    .action(async (paths, options) => {
      const result = await cli.perform("importFiles", {
        paths: paths.map((path) => resolve(cli.cwd, path)),
        ...options,
      });
      const enforceable =
        result.files?.length && !options.dryRun ? await cli.perform("countEnforceable", {}) : undefined;
      cli.print({ ...result, enforceable }, () =>
        [
          renderImport(result, options.dryRun),
          ...(enforceable === undefined ? [] : [renderEnforceable(enforceable)]),
        ].join("\n"),
      );
    });

  addSlimCommand(program, cli);

  program
    .command("export")
    .description("write the shared memories as an agent's rule files, as Markdown or as JSONL")
    .addOption(
      new Option("--format <format>", "what to write").choices(["jsonl", "markdown", ...RULE_FORMATS]).default("jsonl"),
    )
    .option(
      "--out <path>",
      `the folder for rule files, or the file: by default ${MARKDOWN_PAGE}, or standard output for JSONL`,
    )
    .option("--check", "write nothing, and exit 1 if the rule files or the Markdown are out of date")
    .option("--private", "for JSONL: include your private memories")
    .option("--history", "for JSONL: write every change; with --private, a whole backup")
    .action(async ({ out: given, private: includePrivate, ...options }) => {
      // With --json, standard output is taken, so JSONL goes to a file.
      const path = given ?? (cli.json && options.format === "jsonl" ? DEFAULT_EXPORT : undefined);
      const out = path === undefined ? undefined : resolve(cli.cwd, path);
      const result = await cli.perform("exportMemories", { ...options, includePrivate, out });
      if ("text" in result) cli.terminal.out(result.text);
      else if ("lines" in result) cli.print({ files: result.files }, () => renderJsonlExport(result, options.history));
      else {
        cli.print(result, () => renderExport(result, options.check));
        if (options.check && result.outdated.length > 0) cli.status = 1;
      }
    });
}
