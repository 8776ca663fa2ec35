import { posix } from "node:path";

// In Claude Code's files, `@path` brings in another file.

const CODE = /^[ \t]*(`{3,}|~{3,})[^]*?\n[ \t]*\1|`[^`\n]+`/gm;

/** The text files that a rule file imports, relative to the workspace. */
export function importsIn(path: string, text: string): string[] {
  const written = text.replace(CODE, "").match(/(?<=(?:^|\s)@)(?![~/])\S*\.(?:mdc?|markdown|txt)\b/gim) ?? [];
  return written.map((target) => posix.join(posix.dirname(path), target)).filter((target) => !target.startsWith("../"));
}

/** Blanks the lines that only import files, which would otherwise read as a heading for what follows. */
export function withoutImportLines(text: string): string {
  return text.replace(new RegExp(`${CODE.source}|^[ \\t]*(?:[-*] +)?(?:@\\S*[./]\\S+[ \\t]*)+$`, "gm"), (found) =>
    /^\s*[`~]/.test(found) ? found : "",
  );
}
