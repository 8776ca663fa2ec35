// Control characters drive terminals, and direction overrides make text read as other than it is.
const UNSAFE = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069\u2028\u2029]/gu;

/** Text with control and direction characters replaced by `\u` escapes. */
export function inert(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** JSON that is as safe to print as it is to parse. */
export function inertJson(value: unknown, indent?: number): string {
  return inert(JSON.stringify(value, null, indent));
}

export function oneLine(text: string, maxLength = Infinity): string {
  const line = inert(text).replace(/\s+/g, " ").trim();
  return line.length > maxLength
    ? `${line
        .slice(0, maxLength - 1)
        .toWellFormed()
        .trimEnd()}…`
    : line;
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "12,345". `toLocaleString` takes 20 ms the first time, which each hook and command would pay. */
export function withCommas(amount: number): string {
  return String(amount).replace(/(?<!\..*)\B(?=(\d{3})+(?!\d))/g, ",");
}

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${withCommas(amount)} ${amount === 1 ? singular : plural}`;
}

export function countMemories(amount: number): string {
  return count(amount, "memory", "memories");
}

const UNITS = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function age(time: string, now = new Date()): string {
  const seconds = (now.getTime() - Date.parse(time)) / 1000;
  const unit = UNITS.find(([, length]) => seconds >= length);
  return unit ? `${count(Math.floor(seconds / unit[1]), unit[0])} ago` : "just now";
}

/** "2026-03-31 14:05", in local time. */
export function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

/** A field's value as a person reads it. */
export function showValue(value: unknown): string {
  if (value === null || value === undefined) return "nothing";
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
