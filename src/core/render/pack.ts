import { capitalize, count, countMemories, oneLine } from "../base/text/plain";
import type { Pack } from "../features/packs/pack";
import { shortId } from "../model/memories/vocabulary";

export function summarizePack({ included, omitted, tokens, memories, evidence = [] }: Pack, budget: number): string {
  const amount = included.filter(({ id }) => memories.some((memory) => memory.id === id)).length;
  const subject =
    amount < included.length ? `The task and ${countMemories(amount)}` : capitalize(countMemories(amount));
  const passages = evidence.length > 0 ? ` and ${count(evidence.length, "passage")} of evidence` : "";
  if (included.length + omitted.length + evidence.length === 0) return "No memories apply.";
  return `${subject}${passages} in ${tokens} of ${budget} tokens${omitted.length > 0 ? `; ${omitted.length} left out` : ""}.`;
}

/** The summary, then a line for why each memory is in or out. */
export function explainPack(pack: Pack, budget: number): string[] {
  const contents = new Map(pack.memories.map(({ id, content }) => [id, content]));
  const lines = (verdict: string, items: Pack["included"]) =>
    items.map(
      ({ id, reason }) =>
        `${verdict} ${shortId(id)}  ${oneLine(contents.get(id) ?? "(task context)", 40).padEnd(40)}  ${oneLine(reason)}`,
    );
  return [summarizePack(pack, budget), ...lines("in ", pack.included), ...lines("out", pack.omitted)];
}
