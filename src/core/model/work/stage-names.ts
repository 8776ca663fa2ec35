const OTHER_NAMES = new Map([
  ["planning", "plan"],
  ["implementation", "implement"],
  ["testing", "validate"],
  ["review", "codereview"],
]);

/** Equal for all the ways to write one stage. */
export function stageKey(name: string): string {
  const plain = name.toLowerCase().replace(/[\s_-]/g, "");
  return OTHER_NAMES.get(plain) ?? plain;
}
