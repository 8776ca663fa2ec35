import { posix } from "node:path";
import { withLinksFromOrigin } from "../../analysis/rules/links";
import { withoutComments } from "../../analysis/rules/outside-code";
import { listItem } from "../../base/text/markdown";
import { inert, oneLine, withLineFeeds } from "../../base/text/plain";
import { credentialIn } from "../../model/changes/credentials";
import { hashContent } from "../../model/memories/fields";
import type { Memory } from "../../model/memories/memory";
import type { Workspace } from "../../ports/workspace";
import { cautionsOf } from "../../read/memories/describe";
import { importedAs } from "../../read/sources/imported";
import { anchorsOfScope, movedSections, withRenamed } from "../../read/sources/moved";
import { rulesOfText } from "../sources/read";
import { LONGEST_WHOLE_SECTION, type MemoryItem, type MovedSection } from "./choose";

/** Ends the key of an item that is no memory. */
export const SECTION_KEY = " section";

/** What agents can be told of each moved section. `tellable` gives a memory if it is current and for this agent. */
export function sectionsToTell<I extends MemoryItem>(
  workspace: Workspace,
  tellable: (id: string) => Memory | undefined,
  itemOf: (memory: Memory) => I,
  plainItem: (item: MemoryItem) => I,
): MovedSection<I>[] {
  const { sources, memories, records } = workspace;
  return movedSections(workspace).map(({ path, origin, scope, headings, body }) => {
    const state = sources.states().get(path);
    const originState = [...sources.states()].find(([, { moved }]) => Object.values(moved).includes(path))?.[1];
    // An earlier wording has the line of the rule that replaces it.
    const ruleIds = Object.keys(state?.lines ?? {}).filter(
      (id) => !records.get(id)?.supersessions.some(({ by }) => state?.lines[by]),
    );
    const isAsWritten = (id: string) => !importedAs(workspace, id)?.isOverridden;
    const found = ruleIds.map((id) => tellable(memories.currentVersions(id)[0]?.id ?? id));
    const current = found.filter((memory) => memory !== undefined);
    const title = oneLine(headings.at(-1)?.replace(/^#+\s*/, "") ?? "", 80);
    // Two rule files may have had the same section, which is told once.
    const item = (part: string, text: string) => {
      const id = hashContent(`${part} ${title} ${body.replaceAll(posix.basename(origin), "")}`).slice(0, 32);
      return plainItem({ id, key: id + SECTION_KEY, text: listItem(inert(text)) });
    };
    const text = withLineFeeds(withoutComments(withLinksFromOrigin(body, origin, path))).trimEnd();
    // Its text may hold what a person has retired, reworded or forgotten.
    const isCurrent = current.length === found.length && ruleIds.every(isAsWritten) && !hasForgotten(workspace, path);
    const isClean = isCurrent && current.length > 0 && !state?.problem && !originState?.problem && !credentialIn(text);
    const marked = current.map((memory) => ({
      ...itemOf(memory),
      ...(cautionsOf(memory).length === 0 && { text: "" }),
    }));
    const whole = [item("whole", `**${title}**, from ${path}:\n${text}`), ...marked];
    const caution = isCurrent ? "" : " The team has changed or retired some rules since they were written there.";
    return {
      scope: anchorsOfScope(withRenamed(workspace, scope)),
      ids: current.map(({ id }) => id),
      whole: isClean && text.length <= LONGEST_WHOLE_SECTION ? whole : undefined,
      pointer: item("pointer", `**${title}** applies here. Read ${path} for all of it.${caution}`),
    };
  });
}

/** A forgotten rule has no line in its file's state. */
function hasForgotten(workspace: Workspace, path: string): boolean {
  const { files, records, sources } = workspace;
  const source = records.forgottenIds().size > 0 && sources.all().find((each) => each.path === path);
  if (!source) return false;
  const known = new Set(Object.values(sources.states().get(path)?.lines ?? {}));
  return files
    .asSaved(() => rulesOfText(workspace, source, files.read(path) ?? ""))
    .rules.some(({ line }) => !known.has(line));
}
