import { cached } from "../../base/cache";
import { splitHeading } from "../../base/text/heading";
import type { Memory } from "../../model/memories/memory";
import type { Ports } from "../../ports/workspace";

const EXCEPTION =
  /^(?:[-*] |1\. )?\W{0,2}(?:(?:(?:the |an? )?(?:one|only|sole|single) |an? |the )exceptions?\b(?! (?:is|are) (?:thrown|raised|caught))|exceptions? ?[:—–(]|except\b|however\b|otherwise\b|but\b|this (?:rule )?does(?: not|n['’]t) apply)/i;
const EXCEPTIONS_HEADING = /(?:^|› )(?:the |allowed |known )?exceptions?(?: to .*)?$/i;

export function isException({ content }: Pick<Memory, "content">): boolean {
  const { heading, body } = splitHeading(content);
  return EXCEPTION.test(body) || EXCEPTIONS_HEADING.test(heading);
}

/**
 * A rule and its exceptions, the rule first, given any of them. In a rule file they stand one after the other. Elsewhere
 * an exception belongs to the rule, among `others`, with which it shares a name in backticks.
 */
export function withExceptions(workspace: Ports<"memories" | "sources">, memory: Memory, others: Memory[]): string[] {
  const lines = memory.ruleFile && workspace.sources.states().get(memory.ruleFile.path)?.lines;
  if (!lines) return byNames(memory, others);
  const ids = cached(orders, lines, () => Object.keys(lines).sort((a, b) => (lines[a] ?? 0) - (lines[b] ?? 0)));
  const rowAt = (place: number) => workspace.memories.get(ids[place] ?? "");
  const isExceptionAt = (place: number) => [rowAt(place)].some((row) => row && isException(row));
  let [first, last] = [ids.indexOf(memory.id), ids.indexOf(memory.id)];
  if (first < 0) return [memory.id];
  while (first > 0 && isExceptionAt(first)) first--;
  while (isExceptionAt(last + 1)) last++;
  return ids.slice(first, last + 1).flatMap((id) => workspace.memories.get(id)?.id ?? []);
}

const orders = new WeakMap<object, string[]>();
const exceptionLists = new WeakMap<object, Memory[]>();

function byNames(memory: Memory, others: Memory[]): string[] {
  const namesOf = ({ content }: Memory): string[] => content.match(/`[^`\n]+`/g) ?? [];
  const shareName = (a: Memory, b: Memory) => namesOf(a).some((name) => b.content.includes(name));
  if (namesOf(memory).length === 0) return [memory.id];
  const rule = isException(memory) ? others.find((other) => !isException(other) && shareName(memory, other)) : memory;
  if (!rule) return [memory.id];
  const exceptions = cached(exceptionLists, others, () =>
    others.filter((other) => !other.ruleFile && isException(other)),
  );
  return [rule, ...exceptions.filter((other) => shareName(other, rule))].map(({ id }) => id);
}
