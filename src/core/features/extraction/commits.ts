import {
  type FoundMemory,
  HARM,
  isProse,
  leadingSentences,
  REASON,
  RULE,
  sentencesOf,
} from "../../analysis/extraction/passages";
import { capitalize } from "../../base/text/plain";
import type { Commit } from "../../ports/git";

/** A commit that touches more files is a bulk change, and its reason is not about any one of them. */
const MAX_FILES = 12;

const PREFIX = /^(?:[\w./-]+(?:\([^)]*\))?!?:\s+|\[[^\]]*\]\s*)/;
const CHORE =
  /^(docs?|style|tests?|maint|release|wip|minor|bump)\b|^(fixup|squash)!|^(\S+ ){0,3}?(typos?|whitespace|spelling|lint|changelog|readme|formatting)\b|^(\S+ )?(fix|add|update|remove|change|clarify) .{0,30}\bcomments?\b/i;
const TRAILER =
  /^([\w-]+-(by|to|id|on)|fixes|closes|refs?|see|link|bug|cc|pr-url):|^(this reverts commit|\(cherry picked|fixes #|closes #)/i;
/** The subject is a choice that someone could undo in good faith, where a plain fix is not. */
const CHOICE =
  /^(use|switch|replace|migrate|move from|pin|downgrade|disable|stop|keep|prefer|avoid|drop|limit|cap|raise|lower|increase|reduce|store|never|always|do not|don['’]t)\b|^(?!fix).*\b(instead of|rather than|in favou?r of)\b/i;
/** A limit of something that the team does not control. */
const LIMIT =
  /\b((does|do|did)(n['’]t| not) (support|work|allow|handle)|incompatible|unsupported|only (supports|allows|accepts)|licen[cs]|limit)/i;
/** The commit only tidies code or fixes a typo. */
const NO_LESSON =
  /\b(no longer (use|need|requir|necessary)|(use|need)\w* (it |them )?any ?more|unused|not needed|obsolete|accident|mistake|redo|been fixed|better fix|for now|harmless|no idea|wrong (branch|patch))/i;
/** A revert that gives no reason is worth a look only while someone may still remember it. */
const RECENT = 30;

/** The reverts, and the choices that give their reason, each anchored to its files. `isThere` tells which still are. */
export function findInCommits(commits: Commit[], isThere: (file: string) => boolean): FoundMemory[] {
  const later = new Set<string>();
  const undone = new Set<string>();
  return commits.flatMap(({ id, message, files }, place): FoundMemory[] => {
    const [head = "", ...paragraphs] = message.trim().split(/\n\s*\n/);
    const [subject, lines] = [head.replace(/\s+/g, " "), paragraphs.join("\n\n").split(/\r?\n/)];
    const [, quoted, plain] = /^revert(?: "(.+)"|: (.+?))(?: \(#\d+\))?$/i.exec(subject) ?? [];
    const reverted = quoted ?? plain;
    // What was reverted is no decision, and what has landed again since is no warning.
    const isMoot =
      undone.has(subject) || (reverted !== undefined && (later.has(reverted) || /^re(vert|apply)/i.test(reverted)));
    later.add(subject).add(/^reapply "(.+)"$/i.exec(subject)?.[1] ?? subject);
    if (reverted) undone.add(reverted);
    const present = files.filter(isThere);
    if (isMoot || CHORE.test(reverted ?? subject) || files.length > MAX_FILES || present.length === 0) return [];

    const body = lines.filter((line) => !TRAILER.test(line.trim()) && !/^( {4}|\t|[>$|])/.test(line));
    const sentences = body
      .join("\n")
      .split(/\n\s*\n|\n(?=\s*[*-] )/)
      .flatMap((part) => sentencesOf(part.replace(/^\s*[*-] /, "")));
    const content = reverted ? revertOf(reverted, sentences, place < RECENT) : decisionOf(subject, sentences);
    if (!content) return [];
    const quote = [subject, ...body].join(" ").replace(/\s+/g, " ").trim().slice(0, 1000).toWellFormed();
    const type = reverted ? "gotcha" : RULE.test(subject.replace(PREFIX, "")) ? "constraint" : "decision";
    return [
      { type, content, anchors: present.map((file) => `./${file}`), source: { foundIn: "commit", commit: id, quote } },
    ];
  });
}

function revertOf(subject: string, sentences: string[], isRecent: boolean): string | undefined {
  const reasons = sentences.filter((sentence) => isProse(sentence, 4) && !sentence.endsWith(":")).slice(0, 2);
  const isEmpty = NO_LESSON.test(reasons.join(" ")) || (reasons.length === 0 && (!isRecent || /^fix/i.test(subject)));
  return isEmpty ? undefined : leadingSentences([`"${subject}" was tried and reverted.`, ...reasons]);
}

function decisionOf(subject: string, sentences: string[]): string | undefined {
  const title = `${capitalize(subject.replace(PREFIX, "").replace(/ \(#\d+\)$|\.$/, ""))}.`;
  const isWeighty = (sentence: string) => HARM.test(sentence) || LIMIT.test(sentence);
  const isReasoned = /\bbecause\b.{10}/i.test(title) && !/^fix/i.test(title);
  const isPlain = /\b(instead of|rather than|in favou?r of)\b|^(pin|downgrade|switch|never)\b/i.test(title);
  // Any one of the three signs is also in many commits that teach nothing.
  const reasons = sentences
    .slice(0, 4)
    .filter(
      (sentence) =>
        isProse(sentence, 6) && [isPlain, REASON.test(sentence), isWeighty(sentence)].filter(Boolean).length >= 2,
    )
    .slice(0, 2);
  // A body that opens with its reason was written to give one.
  const [opening = ""] = sentences;
  if (
    /^(because|reason:|why:|(we do this|this is( needed| done)?) because)/i.test(opening) &&
    isProse(opening, 6) &&
    !/^fix/i.test(title)
  )
    return leadingSentences([title, opening]) || undefined;
  if (!isReasoned && !(CHOICE.test(title) && reasons.length > 0)) return undefined;
  const content = leadingSentences([title, ...reasons]);
  return NO_LESSON.test(content) || content.endsWith(":") || (content === title && !isReasoned) ? undefined : content;
}
