import { sameValue } from "../../core/model/fold/registers";
import { valueAt, withMember, withoutMember } from "./json-edits";
import { SHELL_LAUNCHER } from "./launcher";
import type { Addition } from "./setups";
import { tomlValueAt, withoutTable, withTable } from "./toml-edits";

const RUNS_HOLDFAST = /holdfast hook /;
const SERVER_TABLE = ["mcp_servers", "holdfast"];
/** How `connect` names the launcher, now and in the first release. What starts Holdfast in another way is the team's. */
const OUR_LAUNCHERS = ["~", "${HOME}", "${USERPROFILE}", "${userHome}"].map((home) => `${home}/${SHELL_LAUNCHER}`);

/** A file's text with an addition. The rest stays byte for byte. It throws if the text has no room for it. */
export function withAddition(text: string, addition: Addition): string {
  if (addition.kind === "script") {
    if (text !== "" && !RUNS_HOLDFAST.test(text))
      throw new Error("it is another hook, and Cline runs only one for each event");
    return text || addition.text;
  }
  if (addition.kind === "toml-server")
    return serverIn(text, addition) === undefined ? withTable(text, SERVER_TABLE, addition.entry) : text;
  const isNew = text.replace(/^\uFEFF/, "").trim() === "";
  if (addition.kind === "server") {
    const { name, entry } = addition;
    if (isNew) return asFile({ mcpServers: { [name]: entry } });
    if (serverIn(text, addition) === undefined) return withMember(text, ["mcpServers", name], entry);
    if (hasOwnServer(text, addition)) return text;
    // What the user has added to an entry, such as the tools that need no approval, is kept.
    return Object.entries(entry)
      .filter(([key, value]) => !sameValue(valueAt(text, ["mcpServers", name, key]), value))
      .reduce((edited, [key, value]) => withMember(edited, ["mcpServers", name, key], value), text);
  }
  const items = Object.entries(addition.items);
  if (isNew)
    return asFile({ ...addition.header, hooks: Object.fromEntries(items.map(([event, item]) => [event, [item]])) });
  // A hook that is there keeps its command: it may have been edited, and a changed one must be trusted again.
  return items.reduce((edited, [event, item]) => {
    const hooks = hooksFor(edited, event);
    if (hooks.some(isOurs)) {
      const hook = ["hooks", event, hooks.findIndex(isOurs)];
      return withPortableCommand(withTools(edited, hook, item), [...hook, "hooks", 0, "command"]);
    }
    return RUNS_HOLDFAST.test(JSON.stringify(hooks)) ? edited : withMember(edited, ["hooks", event], item, true);
  }, text);
}

/** PowerShell 5.1 cannot parse the `|| true` that version 0.1 put after git. */
function withPortableCommand(text: string, place: (string | number)[]): string {
  const command = valueAt(text, place);
  const isUnportable = typeof command === "string" && command.endsWith('" holdfast || true');
  return isUnportable ? withMember(text, place, command.replace(/ \|\| true$/, "; exit 0")) : text;
}

/** Adds the tools that a hook's matcher lacks. One with a pattern of the team's own is left alone. */
function withTools(text: string, hook: (string | number)[], item: object): string {
  const own = valueAt(text, [...hook, "matcher"]);
  if (typeof own !== "string" || !("matcher" in item)) return text;
  const [present, wanted] = [own.split("|"), String(item.matcher).split("|")];
  if (!present.every((tool) => isName(tool) || wanted.includes(tool))) return text;
  const all = [...new Set([...present, ...wanted])].join("|");
  return all === own ? text : withMember(text, [...hook, "matcher"], all);
}

function isName(tool: string): boolean {
  return /^\w+$/.test(tool);
}

/** The events, each with its tools, for which no hook in a file runs Holdfast. */
export function missingFrom(text: string, items: Record<string, object>): string[] {
  const matcherOf = (hook: unknown) => (hook as { matcher?: unknown } | null)?.matcher;
  const matches = (matcher: unknown, tool: string) =>
    typeof matcher !== "string" || matcher === "*" || !matcher || new RegExp(`^(?:${matcher})$`).test(tool);
  return Object.entries(items).flatMap(([event, item]) => {
    const hooks = hooksFor(text, event).filter((hook) => RUNS_HOLDFAST.test(JSON.stringify(hook)));
    const wanted = matcherOf(item);
    const tools = typeof wanted === "string" ? wanted.split("|").filter(isName) : [];
    const lacking = tools.filter((tool) => !hooks.some((hook) => matches(matcherOf(hook), tool)));
    return hooks.length === 0 ? event : lacking.length > 0 ? `${event} of ${lacking.join(" or ")}` : [];
  });
}

/** The reverse of `withAddition`. It is empty if nothing else is left. */
export function withoutAddition(text: string, addition: Addition): string {
  if (text.trim() === "") return text;
  if (addition.kind === "script") return text === addition.text ? "" : text;
  if (hasOwnServer(text, addition)) return text;
  if (addition.kind === "toml-server")
    return serverIn(text, addition) === undefined ? text : withoutTable(text, SERVER_TABLE);
  if (addition.kind === "server") return withoutMember(text, ["mcpServers", addition.name]);
  const rest = Object.keys(addition.items).reduceRight((edited, event) => {
    const place = edited ? hooksFor(edited, event).findIndex(isOurs) : -1;
    if (place < 0) return edited;
    // A person may have put a hook of their own in our group.
    const group = [valueAt(edited, ["hooks", event, place, "hooks"]) ?? []].flat();
    const inGroup = group.length > 1 ? ["hooks", group.findIndex(isOurs)] : [];
    return withoutMember(edited, ["hooks", event, place, ...inGroup]);
  }, text);
  return rest !== text && addition.header && rest === asFile(addition.header) ? "" : rest;
}

/** Whether the server's name is taken by an entry that `connect` did not write. That is neither changed nor removed. */
export function hasOwnServer(text: string, addition: Addition): boolean {
  // Cline's entries have names that only `connect` makes.
  if (addition.kind === "server" && addition.name !== "holdfast") return false;
  const entry = serverIn(text, addition);
  return entry !== undefined && !isOurs(entry);
}

function serverIn(text: string, addition: Addition): unknown {
  if (text.trim() === "") return undefined;
  if (addition.kind === "toml-server") return tomlValueAt(text, SERVER_TABLE);
  return addition.kind === "server" ? valueAt(text, ["mcpServers", addition.name]) : undefined;
}

function hooksFor(text: string, event: string): unknown[] {
  return [valueAt(text, ["hooks", event]) ?? []].flat();
}

function isOurs(entry: unknown): boolean {
  return OUR_LAUNCHERS.some((launcher) => JSON.stringify(entry).includes(launcher));
}

function asFile(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
