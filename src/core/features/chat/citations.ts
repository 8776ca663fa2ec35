import { shortId } from "../../model/memories/vocabulary";

/** Splits a streamed answer into text and the memories that it cites. An id that the model made up stays text. */
export class Citations<Cited extends { id: string }> {
  readonly cited = new Set<Cited>();
  private held = "";

  constructor(private readonly memories: Cited[]) {}

  /** A citation can straddle two chunks, so what may be the start of one is held back. */
  push(chunk: string): (string | Cited)[] {
    const text = this.held + chunk;
    this.held = /\[[0-9a-f, ]{0,80}$/.exec(text)?.[0] ?? "";
    return text
      .slice(0, text.length - this.held.length)
      .split(/(\[[0-9a-f]{8}(?:, ?[0-9a-f]{8})*\])/)
      .flatMap((part, index) => (index % 2 === 0 ? [part] : this.resolve(part)))
      .filter((part) => part !== "");
  }

  end(): string {
    return this.held;
  }

  private resolve(citation: string): (string | Cited)[] {
    return (citation.match(/[0-9a-f]{8}/g) ?? []).map((short) => {
      const memory = this.memories.find(({ id }) => shortId(id) === short);
      if (memory) this.cited.add(memory);
      return memory ?? `[${short}]`;
    });
  }
}
