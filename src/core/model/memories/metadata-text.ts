import type { Metadata } from "./fields";

/** `key=value`, where `3` and `true` are a number and a boolean. `007` and `1.10` stay text: a number would change them. */
export function readPair(pair: string): Metadata | undefined {
  const [, key, text] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (key === undefined || text === undefined) return undefined;
  const isNumber = Number.isFinite(Number(text)) && String(Number(text)) === text;
  return { [key]: text === "true" || text === "false" ? text === "true" : isNumber ? Number(text) : text };
}
