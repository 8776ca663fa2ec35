import { Option } from "@commander-js/extra-typings";
import { resolve } from "node:path";
import type { Imported } from "../../core/transfer/import";
import { count, countMemories, oneLine } from "../../core/text/plain";
import { readImport, writeExport } from "../../host/transfer-files";
import type { Invocation, Program } from "../invocation";
import { allowSecretOption } from "../options";

const DEFAULT_EXPORT = "holdfast-export.jsonl";
const SKIPPED_SHOWN = 20;

export function addTransferCommands(program: Program, cli: Invocation): void {
  program
    .command("import")
    .description("import memories, or a backup, from JSONL files")
    .argument("<path...>", 'files with one JSON object a line, such as {"type": "gotcha", "content": "…"}')
    .option("--dry-run", "report what would be imported, but write nothing")
    .addOption(allowSecretOption())
    .action(async (paths, options) => {
      const session = await cli.session();
      const files = paths.map((path) => readImport(session, resolve(cli.cwd, path)));
      await cli.run("importJsonl", { files, ...options }, (result) => renderImport(result, options.dryRun));
    });

  program
    .command("export")
    .description("write the shared memories as JSONL; with --private --history, a whole backup")
    .addOption(new Option("--format <format>", "the file format").choices(["jsonl"]).default("jsonl"))
    .option("--out <path>", `the file to write; without it, standard output (or ${DEFAULT_EXPORT} with --json)`)
    .option("--private", "include your private memories")
    .option("--history", "write every change, from which memories, modules and history all come back")
    .action(async ({ out = cli.json ? DEFAULT_EXPORT : undefined, private: includePrivate, history }) => {
      const session = await cli.session();
      if (out === undefined) return cli.terminal.out(session.perform("exportJsonl", { includePrivate, history }).text);
      const path = resolve(cli.cwd, out);
      const written = writeExport(session, path, { includePrivate, history }).count;
      const shown = session.files.relative(path) ?? path;
      cli.print(
        { files: [shown] },
        () => `Wrote ${history ? count(written, "change") : countMemories(written)} to ${shown}`,
      );
    });
}

function renderImport({ imported, skipped, inConflict }: Imported, dryRun = false): string {
  const rest = skipped.length - SKIPPED_SHOWN;
  return [
    `${dryRun ? "Would import" : "Imported"} ${countMemories(imported)}.`,
    ...(inConflict ? [`${inConflict} may conflict with what was here. "holdfast review" lists them.`] : []),
    ...skipped.slice(0, SKIPPED_SHOWN).map(({ path, reason }) => oneLine(`Skipped ${path}, ${reason}`)),
    ...(rest > 0 ? [`Skipped ${count(rest, "more line")}. --json lists them all.`] : []),
  ].join("\n");
}
