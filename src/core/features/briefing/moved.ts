import { withLinksFromOrigin } from "../../analysis/rules/links";
import { listItem } from "../../base/text/markdown";
import { inert, oneLine, withLineFeeds } from "../../base/text/plain";
import { hashContent } from "../../model/memories/fields";
import type { Memory } from "../../model/memories/memory";
import type { Workspace } from "../../ports/workspace";
import { cautionsOf } from "../../read/memories/describe";
import { importedAs } from "../../read/sources/imported";
import { anchorsOfScope, movedSections } from "../../read/sources/moved";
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
    const found = ruleIds.map((id) =>
      importedAs(workspace, id)?.isOverridden ? undefined : tellable(memories.get(id)?.id ?? id),
    );
    const current = found.filter((memory) => memory !== undefined);
    const item = (part: string, text: string) => {
      const id = hashContent(`${part} ${path}`).slice(0, 32);
      return plainItem({
        id,
        key: `${id} ${hashContent(body).slice(0, 8)}${SECTION_KEY}`,
        text: listItem(inert(text)),
      });
    };
    const title = oneLine(headings.at(-1)?.replace(/^#+\s*/, "") ?? "", 80);
    // Its text may hold what a person has retired, reworded or forgotten, or a credential that was left out.
    const isClean =
      current.length === found.length && !state?.problem && !originState?.problem && !hasForgotten(workspace, path);
    const text = withLineFeeds(withLinksFromOrigin(body, origin, path));
    const marked = current.map((memory) => ({
      ...itemOf(memory),
      ...(cautionsOf(memory).length === 0 && { text: "" }),
    }));
    const whole = [item("whole", `**${title}**, from ${path}:\n${text}`), ...marked];
    return {
      scope: anchorsOfScope(scope),
      ids: current.map(({ id }) => id),
      whole: isClean && text.length <= LONGEST_WHOLE_SECTION ? whole : undefined,
      pointer: item("pointer", `**${title}** applies here. Read ${path} for all of it.`),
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
