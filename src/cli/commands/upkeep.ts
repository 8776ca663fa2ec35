import { resolve } from "node:path";
import { count, countMemories } from "../../core/base/text/plain";
import type { Extracted } from "../../core/features/extraction/extract";
import type { Memory } from "../../core/model/memories/memory";
import { shortId } from "../../core/model/memories/vocabulary";
import { describeProposal } from "../../core/read/memories/describe";
import { indent, placeOf } from "../../core/render/terminal/memory";
import { readImport } from "../../host/files/transfer-files";
import type { Invocation, Program } from "../invocation";
import { collect, thresholdOption } from "../options";

/** What has been compared is saved this often, so an interrupted run loses little. */
const STEP_MS = 5000;
const NEXT = 'Nothing is shared until you approve it. "holdfast review" lists what waits.';

export function addUpkeepCommands(program: Program, cli: Invocation): void {
  program
    .command("consolidate")
    .description("propose one merged memory for each group of near-duplicates")
    .addOption(thresholdOption())
    .action(async (options) => {
      const step = () => cli.perform("consolidate", { ...options, milliseconds: STEP_MS });
      let result = await step();
      for (; result.remaining > 0; result = await step())
        if (!cli.json) cli.terminal.error(`${countMemories(result.remaining)} still to compare…\n`);
      const { proposals } = result;
      const summary =
        proposals.length > 0
          ? `Proposed ${count(proposals.length, "merge")}. ${NEXT}`
          : "Found no new near-duplicates.";
      cli.print({ proposals }, () => [...proposals.map(renderProposal), summary].join("\n\n"));
    });

  program
    .command("extract")
    .description("propose memories from warning comments, commit messages and finished threads")
    .argument("[path...]", "read only the comments in these files and folders")
    .option("--transcript <file>", "read only this conversation: text, Markdown, JSON or JSONL (repeatable)", collect)
    .option("--dry-run", "show what would be proposed, but write nothing")
    .action(async (paths, { transcript = [], dryRun }) => {
      const session = await cli.session();
      const named = [...transcript, ...paths.filter((path) => TRANSCRIPT.test(path))];
      const transcripts = named.map((path) => readImport(session.files, resolve(cli.cwd, path)));
      const within = paths.filter((path) => !TRANSCRIPT.test(path));
      const isAll = paths.length + transcripts.length === 0;
      const { files } = isAll || within.length > 0 ? await cli.perform("listExtractable", { within }) : { files: [] };
      const comments = await cli.perform("readComments", { files });
      const input = { comments, commits: isAll, threads: isAll, transcripts, dryRun };
      await cli.run("extract", input, (extracted) => renderExtracted(extracted, dryRun));
    });
}

/** Files that have no comments to read, so naming one can only mean a transcript. */
const TRANSCRIPT = /\.(txt|md|log|jsonl?)$/i;

function renderExtracted({ proposals, known, deferred }: Extracted, dryRun = false): string {
  const summary = [
    `${dryRun ? "Would make" : "Made"} ${count(proposals.length, "proposal")}.`,
    known > 0 && `${known} more had been found before.`,
    deferred > 0 && `${deferred} more must wait until Review has room.`,
    proposals.length > 0 && !dryRun && NEXT,
  ];
  return [...proposals.map(renderProposal), summary.filter(Boolean).join(" ")].join("\n\n");
}

function renderProposal(memory: Memory): string {
  return `${shortId(memory.id)}  ${describeProposal(memory)}${memory.proposal?.reason ? `; ${memory.proposal.reason}` : ""}\n${indent(`${memory.content}\n→ ${placeOf(memory)}`)}`;
}
