import { sentencesOf } from "../../analysis/rules/framing";
import { importsIn } from "../../analysis/rules/imports";
import { withoutCode, withoutCodeBlocks } from "../../analysis/rules/outside-code";
import { oneLine } from "../../base/text/plain";

// What shows that a section must be known in every conversation, whatever code it names. It is for English.

const WORKFLOW_HEADING =
  /\b(workflows?|(?<!(?:cli|slash|list|sub|adding|new|external|project) ?)commands$|git$|^build(ing)?\b(?! system)|commits?|committing|pull requests?|PRs?|branch(es|ing)?|worktrees?|review(s|ing)?|releas(e|es|ing)|set ?up|install(ation|ing)?|getting started|quick ?(start|reference)|running|before (you|every|each)|after (you|every|each)|contribut\w+|skills)\b/i;
const WARNING_HEADING = /\b(critical|important|security|safety|never|mandatory|required|golden|non-negotiable|must)\b/i;
const CRITICAL = /\bCRITICAL\b/;
const DIRECTIVE = /\b(never|do not|don['’]t|not allowed|forbidden|always|must|should|use)\b/i;
/** What an agent does with its shell and its account, and not in some file. */
const ACTION =
  /\b(never|not|don['’]t)( \w+ly| ever)? (force[- ]?)?(push|commit|merge|rebase|deploy|publish|release|run|install|sudo|rm)\b|\bwithout (asking|\w* ?permission|\w* ?approval)|\b(secrets?|credentials?|passwords?|api keys?)\b/i;
const EVERYWHERE =
  /\b(everywhere|anywhere|(all|any|every) (new )?(code|files?|changes?|features?|PRs?|commits?)(?!\w| (here|to|in|under|of|that|which|with|from)\b)|(whole|entire|across the|throughout the) (repo\w*|code ?base|project))\b/i;
/** It is for whoever changes the code, and not only for who opens a test. */
const ORDER_TO_TEST =
  /\b(always|must|before|every|each)\b.*\b(run|needs?|requires?|have)\b|\b(run|add|write)\b.*\b(before|after|every|each)\b/i;
const REPLACEMENT = /[;,:—–] *(use|call|prefer|import)\b|\binstead\b/i;
const COMMON_WORDS = /\b(the|and|to|of|is|are|for|with|use|not|that|must|never|when|from)\b/gi;
/** English has one in about thirty letters, and terse notes one in eighty. */
const LETTERS_FOR_A_COMMON_WORD = 200;

export function isEnglish(text: string): boolean {
  const prose = withoutCode(text);
  return LETTERS_FOR_A_COMMON_WORD * (prose.match(COMMON_WORDS)?.length ?? 0) >= prose.replace(/\P{L}/gu, "").length;
}

/** Why a section stays, if its words alone say so. `titles` are its headings, without the file's title. */
export function reasonInWords(titles: string[], text: string): string | undefined {
  const plainTitles = titles.map((title) => title.replace(/`[^`]*`/g, "").trim());
  if (plainTitles.some((title) => WORKFLOW_HEADING.test(title))) return "it is about workflow or commands";
  if (plainTitles.some((title) => WARNING_HEADING.test(title)) || CRITICAL.test(text))
    return "it is marked as critical";
  if (importsIn("", text).length > 0) return "it imports a file";
  const isOnTests = plainTitles.some(isAboutTests);
  const general = sentencesIn(text).find(
    (sentence) =>
      (isProhibition(sentence) && ACTION.test(sentence)) ||
      (DIRECTIVE.test(sentence) && EVERYWHERE.test(sentence)) ||
      (isOnTests && /\btests?\b/i.test(sentence) && ORDER_TO_TEST.test(sentence)),
  );
  return general && `this holds everywhere: "${oneLine(general, 70)}"`;
}

export function forbids(text: string): boolean {
  return sentencesIn(text).some(isProhibition);
}

/** The first half of each prohibition that says what to do instead. */
export function bansWithReplacement(text: string): string[] {
  return sentencesIn(text).flatMap((sentence) => {
    const [ban = "", rest] = sentence.split(REPLACEMENT.exec(sentence)?.[0] ?? "\n");
    return rest !== undefined && isProhibition(ban) ? ban : [];
  });
}

/** An order, and not a description of what code never does. */
function isProhibition(sentence: string): boolean {
  const opening = /(^|[:;,—–] )[^\p{L}`]*(you |please |and |but )?(never|do not|don['’]t|avoid)\b/iu;
  return opening.test(sentence) || /\b(NEVER|(must|should|may) (never|not)|not allowed|forbidden)\b/.test(sentence);
}

export function isAboutWholeProject(title: string): boolean {
  return /\b(project|repo\w*|monorepo|code ?base|directory) (structure|layout|map|overview)\b|^overview$/i.test(title);
}

export function isAboutTests(title: string): boolean {
  return /\btest(s|ing)?\b/i.test(title);
}

function sentencesIn(text: string): string[] {
  const prose = withoutCodeBlocks(text).replace(/[*_]{2}/g, "");
  return prose
    .split(/\n\s*(?:[-*+] |\d+[.)] |\n|\|)|^\s*[-*+] /)
    .flatMap((paragraph) => sentencesOf(paragraph.replace(/\s+/g, " ").trim()));
}
