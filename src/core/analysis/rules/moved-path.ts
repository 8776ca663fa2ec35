/** Where `slim` puts the sections that it moves. */
export const MOVED_FOLDER = "agent-rules/";
/** No agent loads such a file in that folder, and version 0.1, which knows no pointers, imports it wherever it is. */
export const MOVED_ENDING = ".instructions.md";

export function isMovedPath(path: string): boolean {
  return /(^|\/)agent-rules\/[^/]+\.instructions\.md$/.test(path);
}

/** Whether a file may hold the text of a rule that was imported from `ruleFile`. */
export function holdsRuleOf(ruleFile: string | undefined, path: string): boolean {
  return path === ruleFile || (ruleFile !== undefined && isMovedPath(path));
}
