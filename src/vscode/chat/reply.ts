import * as vscode from "vscode";
import { marksOf } from "../../core/read/memories/describe";
import type { Memory } from "../../core/model/memories/memory";
import { shortId, typeName } from "../../core/model/memories/vocabulary";
import { toInlineMarkdown, toMarkdown } from "../../core/base/text/markdown";
import { capitalize } from "../../core/base/text/plain";
import { actionLinks } from "../marks/card";
import type { Root } from "../workspace/root";

export type Shown = Memory & { root: Root; reasons?: string[] };

/** Writes a response. Memory text goes only into strings that are not trusted. */
export class Reply {
  constructor(
    private readonly stream: vscode.ChatResponseStream,
    private readonly uriOf: (memory: Shown) => vscode.Uri,
  ) {}

  say(markdown: string): void {
    this.stream.markdown(markdown);
  }

  cite(memory: Shown): void {
    this.stream.anchor(this.uriOf(memory), shortId(memory.id));
  }

  /** Adds memories to the list of what the response used. */
  refer(memories: Shown[]): void {
    for (const memory of memories) this.stream.reference(this.uriOf(memory));
  }

  list(heading: string, memories: Shown[], action = "why"): void {
    this.say(`\n\n**${heading}**\n\n`);
    for (const memory of memories) {
      const label = `**${capitalize(typeName(memory.type))}** ${shortId(memory.id)}`;
      const facts = toInlineMarkdown([...marksOf(memory), ...(memory.reasons ?? [])].join(" · "));
      this.stream.markdown(actionLinks({ root: memory.root.path, memoryId: memory.id }, [[label, action]]));
      this.say(`${toMarkdown(memory.content)}${facts ? `  \n*${facts}*` : ""}\n\n`);
    }
  }

  button(title: string, name: string, memory?: Shown): void {
    const given = memory ? [{ root: memory.root.path, memoryId: memory.id }] : [];
    this.stream.button({ title, command: `holdfast.${name}`, arguments: given });
  }
}
