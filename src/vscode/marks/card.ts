import * as vscode from "vscode";
import { fenced, toInlineMarkdown, toMarkdown } from "../../core/base/text/markdown";
import { age, capitalize, inert } from "../../core/base/text/plain";
import type { Memory } from "../../core/model/memories/memory";
import { typeName } from "../../core/model/memories/vocabulary";
import { cautionsOf, mayBeStale, pathAndLine, staleAnchors } from "../../core/read/memories/describe";
import { commandLink, type MemoryReference } from "../workspace/targets";

/** A memory for a hover or a tooltip. It holds memory text, so it is never trusted. */
export function memoryCard(memory: Memory, reasons: string[] = []): vscode.MarkdownString {
  const cautions = cautionsOf(memory);
  const facts = [
    `**${memory.namespace === "glossary" ? "Glossary" : capitalize(typeName(memory.type))}**`,
    memory.priority === "normal" ? "normal priority" : `**${memory.priority}**`,
    memory.private && "private",
    memory.guards.length > 0 && "guarded",
    memory.ruleFile
      ? toInlineMarkdown(pathAndLine(memory.ruleFile))
      : `${toInlineMarkdown(memory.provenance.author ?? "someone", 60)}, ${age(memory.createdAt)}`,
  ];
  const paragraphs = [
    facts.filter(Boolean).join(" · "),
    cautions.length > 0 && `⚠ **${toInlineMarkdown(capitalize(cautions.join(", ")))}**`,
    memory.title && `**${toInlineMarkdown(memory.title)}**`,
    toMarkdown(memory.content),
    ...memory.conflictsWith.slice(0, 2).map(({ reason }) => `*${toInlineMarkdown(capitalize(reason))}*`),
    ...staleAnchors(memory)
      .slice(0, 2)
      .map(({ diff }) => diff && fenced(inert(diff), "diff")),
    reasons.length > 0 && `*${toInlineMarkdown(capitalize(reasons.join("; ")))}*`,
  ];
  return new vscode.MarkdownString(paragraphs.filter(Boolean).join("\n\n"));
}

/** Links to commands. This string is trusted, so it holds fixed words and the reference alone. */
export function actionLinks(
  reference: MemoryReference,
  actions: [label: string, command: string][],
): vscode.MarkdownString {
  const links = new vscode.MarkdownString(
    actions.map(([label, name]) => `[${label}](${commandLink(name, reference)} "${label}")`).join(" · "),
  );
  links.isTrusted = { enabledCommands: actions.map(([, name]) => `holdfast.${name}`) };
  return links;
}

export function actionsFor(memory: Memory): [label: string, command: string][] {
  if (!vscode.workspace.isTrusted) return [];
  if (memory.status === "deprecated") return [];
  if (memory.proposal)
    return [
      ["Approve", "approve"],
      ["Edit and approve", "editAndApprove"],
      ["Reject", "reject"],
    ];
  if (memory.expired)
    return [
      ["Renew", "verify"],
      ["Deprecate", "deprecate"],
    ];
  if (mayBeStale(memory))
    return [
      ["Still true", "verify"],
      ["Supersede", "supersede"],
      ["Deprecate", "deprecate"],
      ["Edit", "edit"],
    ];
  return [
    ["Edit", "edit"],
    ["Supersede", "supersede"],
  ];
}
