import { resolve } from "node:path";
import { count, oneLine } from "../../core/base/text/plain";
import { placeOfEvidence } from "../../core/features/evidence/evidence";
import type { Result } from "../../core/features/use-cases";
import { indent } from "../../core/render/terminal/memory";
import type { Invocation, Program } from "../invocation";
import { toNumber } from "../options";

export function addEvidenceCommands(program: Program, cli: Invocation): void {
  const evidence = program.command("evidence").description("search long material, such as notes, transcripts and logs");
  const absolute = (paths: string[]) => ({ paths: paths.map((path) => resolve(cli.cwd, path)) });
  evidence
    .command("add")
    .description("point at files or folders, which are read where they lie")
    .argument("<path...>")
    .action(async (paths) => {
      await cli.run("addEvidence", absolute(paths), renderSources);
      await (await cli.session()).embed(cli.progressOf("Embedding"));
    });
  evidence
    .command("remove")
    .description("stop searching them")
    .argument("<path...>")
    .action((paths) => cli.run("removeEvidence", absolute(paths), renderSources));
  evidence
    .command("list")
    .description("list what has been added")
    .action(() => cli.run("listEvidence", {}, renderSources));
  evidence
    .command("search")
    .description("find passages, best first")
    .argument("<query...>")
    .option("--limit <count>", "the most to show", toNumber, 5)
    .action((words, { limit }) =>
      cli.run("searchEvidence", { query: words.join(" "), limit }, ({ evidence: found }) => {
        const blocks = found.map(
          (each) =>
            `${oneLine(placeOfEvidence(each))}  supporting material; ${each.reasons.join()}\n${indent(each.text)}`,
        );
        return blocks.join("\n\n") || "No evidence found.";
      }),
    );
}

function renderSources({ sources }: Result<"listEvidence">): string {
  const lines = sources.flatMap(({ path, files, skipped }) => [
    `${oneLine(path)}  (${count(files, "file")})`,
    ...skipped.map((file) => `  skipped ${oneLine(file.path)}: ${file.reason}`),
  ]);
  return lines.join("\n") || "There is no evidence.";
}
