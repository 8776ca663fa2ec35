import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { runCli } from "../../../src/cli/run";
import { openSession } from "../../../src/host/session";
import { loadEngine } from "../../../src/store/sql/database";

export const BUILT_CLI = resolve("dist/cli.js");

export function temporaryFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "holdfast-test-")));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A temporary folder, with the CLI run in process. */
export class Project {
  constructor(readonly root = temporaryFolder()) {}

  static inGit(files = {}, name = "Ada") {
    const project = new Project().write({ "README.md": "A project.\n", ...files });
    project.git("init", "-q", "-b", "main");
    project.identify(name).commit();
    return project;
  }

  clone(name = "Bo", ...options) {
    const clone = new Project();
    clone.git("clone", "-q", ...options, this.root, ".");
    return clone.identify(name);
  }

  identify(name) {
    fs.appendFileSync(this.path(".git/config"), `[user]\nname = ${name}\nemail = ${name.toLowerCase()}@example.com\n`);
    return this;
  }

  at(folder) {
    return new Project(this.path(folder));
  }

  path(name) {
    return join(this.root, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  write(files) {
    for (const [name, data] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), data);
    }
    return this;
  }

  /** The files below a folder, relative to the root. */
  files(folder = ".") {
    if (!fs.existsSync(this.path(folder))) return [];
    const entries = fs.readdirSync(this.path(folder), { recursive: true, withFileTypes: true });
    return entries
      .filter((entry) => entry.isFile())
      .map((entry) => relative(this.root, join(entry.parentPath, entry.name)))
      .sort();
  }

  filesHolding(text, folder = ".") {
    return this.files(folder).filter((name) => fs.readFileSync(this.path(name)).includes(text));
  }

  changes() {
    return this.files(".holdfast/journal")
      .map((name) => JSON.parse(this.read(name)))
      .sort((a, b) => a.clock - b.clock);
  }

  git(...args) {
    const settings = ["-c", "commit.gpgsign=false", "-c", "core.editor=true", "-c", "maintenance.auto=false"];
    const { status, stdout, stderr } = spawnSync("git", [...settings, ...args], { cwd: this.root, encoding: "utf8" });
    if (status !== 0) throw new Error(`git ${args.join(" ")} failed. ${stdout}${stderr}`);
    return stdout.trim();
  }

  commit() {
    this.git("add", "-A");
    return /\b[0-9a-f]{40}\b/.exec(this.git("-c", "core.abbrev=no", "commit", "--allow-empty", "-m", "Work"))[0];
  }

  /** Runs each side on its own branch, and merges the second into main. */
  async diverge(onMain, onBranch) {
    this.commit();
    this.git("checkout", "-q", "-B", "side");
    await onBranch();
    this.commit();
    this.git("checkout", "-q", "main");
    await onMain();
    this.commit();
    this.git("merge", "-q", "--no-edit", "side");
  }

  async raw(...args) {
    const result = { status: 0, out: "", error: "" };
    result.status = await runCli(args, {
      cwd: this.root,
      out: (text) => (result.out += text),
      error: (text) => (result.error += text),
    });
    return result;
  }

  /** The JSON of a command that must not fail. */
  async run(...args) {
    const { status, out, error } = await this.raw("--json", ...args);
    expect(error).toBe("");
    expect(status).not.toBe(2);
    return JSON.parse(out);
  }

  /** The one-line cause of a command that must fail, and must write no change. */
  async refusal(...args) {
    const journals = () => [...this.files(".holdfast/journal"), ...this.files(".git/holdfast/journal")];
    const before = journals();
    const { status, out, error } = await this.raw(...args);
    expect({ status, out, lines: error.split("\n").length }).toEqual({ status: 2, out: "", lines: 2 });
    expect(journals()).toEqual(before);
    return error;
  }

  async add(content, ...options) {
    return (await this.run("add", "--type", "gotcha", ...options, "--", content)).memory;
  }

  async get(id) {
    return (await this.run("why", id)).memory;
  }

  async listed(...options) {
    return (await this.run("list", ...options)).memories.map(({ content }) => content).sort();
  }

  async applying(path, ...options) {
    return (await this.run("for", path, ...options)).memories.map(({ content }) => content);
  }

  async importLines(lines, ...options) {
    const file = join(temporaryFolder(), "memories.jsonl");
    fs.writeFileSync(file, lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\n"));
    return this.run("import", file, ...options);
  }

  /** A process that stays open, as the editor does. */
  async session(options = {}) {
    const session = await openSession({ root: this.root, source: "test", ...options });
    onTestFinished(() => session.close());
    return session;
  }

  /** The saved `memory.db`, opened as any other program would. */
  async database() {
    const database = new (await loadEngine()).Database(fs.readFileSync(this.path(".holdfast/local/memory.db")));
    onTestFinished(() => database.close());
    return database;
  }
}
