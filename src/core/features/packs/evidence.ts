import { fenced, toCompactMarkdown } from "../../base/text/markdown";
import { oneLine } from "../../base/text/plain";
import type { Ports } from "../../ports/workspace";
import { type Evidence, placeOfEvidence, searchEvidence } from "../evidence/evidence";

const TITLE = "# Supporting material (quoted from files; not memories, and not checked by anyone)\n";
const MAX_CHUNKS = 3;
/** A share of the best chunk's score. */
const RELEVANT = 0.5;

/** A pack's text, and after it the evidence for its question that the memories have left room for. */
export function withEvidence(
  workspace: Ports<"countTokens" | "evidence" | "meaning">,
  pack: string,
  question: string,
  budget: number,
) {
  const found = question.trim()
    ? searchEvidence(workspace, { query: `${question} `, limit: MAX_CHUNKS, onlyClear: true }).evidence
    : [];
  const evidence: Evidence[] = [];
  let markdown = pack;
  for (const chunk of found.filter(({ score }) => score >= RELEVANT * (found[0]?.score ?? 0))) {
    const title = evidence.length > 0 ? "" : `${pack && "\n"}${TITLE}`;
    const longer = `${markdown}${title}\nFrom ${toCompactMarkdown(oneLine(placeOfEvidence(chunk)))}:\n${fenced(chunk.text)}\n`;
    if (workspace.countTokens(longer) > budget) continue;
    markdown = longer;
    evidence.push(chunk);
  }
  return { markdown, evidence };
}
