import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, resolve } from "node:path";
import { HoldfastError, messageOf } from "../../core/base/errors";
import { groupBy } from "../../core/base/lists";
import { AGENT_NAMES, type AgentId, HOOK_FILES } from "../../core/model/agents";
import { renderChanges } from "../../core/render/changes";
import { codeOf, storageError, writeAtomically, namesIn, realPathOf } from "../../disk/files";
import { pathInside } from "../files/file-texts";
import { findRepository } from "../git/locate";
import { hasOwnServer, withAddition, withoutAddition } from "./additions";
import { hasHooks } from "./hook-folder";
import { hookProblems } from "./hook-switches";
import { installLauncher } from "./launcher";
import { additionsFor, type Surroundings, TRUST_STEPS } from "./setups";

/** Claude Code and Copilot share `.mcp.json`. */
const SHARES_SERVER: Partial<Record<AgentId, AgentId>> = { "claude-code": "copilot", copilot: "claude-code" };

export interface ConnectionRequest extends Partial<Pick<Surroundings, "home" | "globalStorage">> {
  agent: AgentId;
  root: string;
  remove?: boolean;
}

/** An empty text stands for a file that is not there. */
interface FileEdit {
  name: string;
  path: string;
  before: string;
  after: string;
  isScript: boolean;
  hasOwnServer: boolean;
}

export interface Connection extends ConnectionRequest {
  /** Only the files that change. */
  edits: FileEdit[];
  diff: string;
  /** The files in which the team's own server entry is kept. */
  ownServers: string[];
}

/** The edits that connect an agent, or with `remove` undo that. Nothing is written. */
export function planConnection(request: ConnectionRequest): Connection {
  const { agent, root, remove, home = homedir(), globalStorage } = request;
  const prefix = pathInside(findRepository(root)?.top ?? root, root) ?? "";
  const partner = SHARES_SERVER[agent];
  const additions = additionsFor(agent, { root, home, prefix, globalStorage }).filter(
    ({ kind }) => !(remove && kind === "server" && partner && hasHooks(root, partner)),
  );
  const files = Array.from(
    groupBy(additions, ({ file }) => file),
    ([name, own]): FileEdit => {
      const path = realPathOf(resolve(root, name));
      try {
        if (!isAbsolute(name) && pathInside(root, path) === undefined)
          throw new Error("it is a link that leaves the workspace");
        const before = read(path);
        const after = remove ? own.reduceRight(withoutAddition, before) : own.reduce(withAddition, before);
        const isScript = own.some(({ kind }) => kind === "script");
        return { name, path, before, after, isScript, hasOwnServer: own.some((each) => hasOwnServer(before, each)) };
      } catch (error) {
        const cause = codeOf(error) === "ENOTDIR" ? "a file stands where its folder should be" : messageOf(error);
        throw new HoldfastError("invalid", `${name} was left alone, and nothing was changed: ${cause}.`);
      }
    },
  );
  const edits = files.filter(({ before, after }) => before !== after);
  const ownServers = files.filter((file) => file.hasOwnServer).map(({ name }) => name);
  const diff = renderChanges(
    edits.map(({ name, before, after }) => ({ path: name, before: before || undefined, after: after || undefined })),
  );
  return { ...request, edits, diff, ownServers };
}

/** Writes the edits, and installs the launcher from the bundles in `dist`. Returns what to tell the person. */
export function applyConnection(connection: Connection, dist: string): string {
  const { root, remove, home, edits, ownServers } = connection;
  const changed = edits.find(({ path, before }) => read(path) !== before);
  if (changed) throw new HoldfastError("invalid", `${changed.name} changed during the preview. Try again.`);
  if (!remove) installLauncher(dist, home);
  for (const edit of edits) write(edit, root);
  const kept = ownServers.map((name) => `${name} has a holdfast server entry of its own, which stays as it is.`);
  return [remove ? describeRemoval(connection) : describeConnection(connection), ...kept].join(" ");
}

function describeConnection({ agent, root, home, edits }: Connection): string {
  const problems = hookProblems(agent, root, home).map(({ message }) => message);
  const state =
    problems.length > 0
      ? `is set up, but something is in the way. ${problems.join(" ")}`
      : `is connected${edits.length > 0 ? "" : " already"}.`;
  return `${AGENT_NAMES[agent]} ${state} ${TRUST_STEPS[agent]}`;
}

function describeRemoval({ agent, root, edits }: Connection): string {
  const name = AGENT_NAMES[agent];
  if (hasHooks(root, agent))
    return `${name} still runs Holdfast: ${HOOK_FILES[agent]} has a hook that someone wrote or edited, which stays.`;
  return edits.length > 0 ? `${name} is disconnected.` : `${name} was not connected.`;
}

function write({ path, after, isScript }: FileEdit, root: string): void {
  try {
    if (after === "") return removeWithFolders(path, root);
    fs.mkdirSync(dirname(path), { recursive: true });
    const mode = isScript ? 0o755 : fs.statSync(path, { throwIfNoEntry: false })?.mode;
    writeAtomically(path, after, dirname(path), true);
    if (mode !== undefined) fs.chmodSync(path, mode);
  } catch (error) {
    throw storageError(dirname(path), error);
  }
}

function removeWithFolders(path: string, root: string): void {
  fs.rmSync(path);
  for (let folder = dirname(path); pathInside(root, folder) && namesIn(folder).length === 0; folder = dirname(folder))
    fs.rmdirSync(folder);
}

function read(path: string): string {
  try {
    const bytes = fs.readFileSync(path);
    if (!isUtf8(bytes)) throw new Error("it is not saved as UTF-8");
    return bytes.toString();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return "";
    throw error;
  }
}
