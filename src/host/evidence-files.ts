import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { HoldfastError } from "../core/errors";
import { hashContent } from "../core/memories/fields";
import type { EvidenceFile, EvidenceFiles, WorkspaceFiles } from "../core/workspace";
import { bestEffort, namesIn, storageError, writeAtomically } from "../store/disk";
import { inside, isReachable, readPlace, type Layout, type Place } from "../store/layout";
import { decodeText } from "./decode";

const LARGEST_FILE = 8 * 2 ** 20;
const MOST_FILES = 2000;

/** `evidence/` in the personal folder has one small file for each source, so that two processes can add at once. */
export class EvidenceOnDisk implements EvidenceFiles {
  private readonly folder: Place;

  constructor(
    private readonly layout: Layout,
    private readonly files: WorkspaceFiles,
  ) {
    this.folder = inside(layout.personal, "evidence");
  }

  nameOf(path: string): string {
    const absolute = resolve(this.files.root, path);
    const relative = this.files.relative(absolute);
    return relative === undefined ? absolute : relative || ".";
  }

  sources(): string[] {
    const { layout, folder } = this;
    const names = isReachable(folder) ? (bestEffort(() => namesIn(folder.path)) ?? []) : [];
    // Outside git the personal folder is in the workspace, where a download could bring a list of files to give away.
    const mayLeave = layout.personal !== layout.localPersonal;
    return names
      .flatMap((name) => readPlace(inside(folder, name))?.toString() ?? [])
      .filter((path) => mayLeave || this.isInside(path))
      .sort();
  }

  add(path: string): void {
    const { layout } = this;
    const name = this.nameOf(path);
    if (layout.personal === layout.localPersonal && !this.isInside(name))
      throw new HoldfastError("invalid", `${path} is outside the workspace, which only a git repository may point at.`);
    this.change(() =>
      writeAtomically(
        join(layout.make(this.folder), hashContent(name).slice(0, 16)),
        name,
        layout.make(inside(layout.personal, "tmp")),
        true,
      ),
    );
  }

  remove(path: string): void {
    this.change(() => rmSync(inside(this.folder, hashContent(this.nameOf(path)).slice(0, 16)).path, { force: true }));
  }

  /** In a folder, links, hidden entries and `node_modules` are passed over. So is a source that leads out by a link. */
  filesIn(source: string): EvidenceFile[] {
    const name = this.nameOf(source);
    if (!isAbsolute(name) && !this.isInside(name)) return [];
    const found: EvidenceFile[] = [];
    const paths = [resolve(this.files.root, name)];
    for (const path of paths) {
      const stats = bestEffort(() => statSync(path));
      if (stats?.isFile() && stats.size <= LARGEST_FILE)
        found.push({ path: this.nameOf(path), stamp: `${stats.size} ${stats.mtimeMs}`, read: () => textIn(path) });
      if (found.length === MOST_FILES) break;
      const entries = stats?.isDirectory() ? bestEffort(() => readdirSync(path, { withFileTypes: true })) : undefined;
      for (const entry of entries ?? [])
        if (!entry.isSymbolicLink() && !/^\.|^node_modules$/.test(entry.name)) paths.push(join(path, entry.name));
    }
    return found;
  }

  private isInside(name: string): boolean {
    return name === "." || (!isAbsolute(name) && this.files.realPath(name) !== undefined);
  }

  private change(write: () => void): void {
    if (this.layout.options.readOnly)
      throw new HoldfastError("restricted", "Trust this workspace to change its evidence.");
    try {
      write();
    } catch (error) {
      throw storageError(this.layout.show(this.folder.path), error);
    }
  }
}

function textIn(path: string): string | undefined {
  const text = bestEffort(() => decodeText(readFileSync(path)));
  return text?.includes("\0") ? undefined : text;
}
