import { parseJson } from "../../core/model/changes/read";
import { type Findings, findingsSchema } from "../../core/model/findings";
import type { FindingsCache } from "../../core/ports/personal";
import { bestEffort, lstat, writeAtomically } from "../../disk/files";
import { inside, type Layout, type Place, readPlace } from "../layout";

/** `local/findings.json`. It is in `local/` because each worktree has other memories to compare. */
export class FindingsFile implements FindingsCache {
  private readonly place: Place;
  private known?: { stamp: string; findings?: Findings };
  private isChecked = false;

  constructor(private readonly layout: Layout) {
    this.place = inside(layout.local, "findings.json");
  }

  /** Has the next `read` look whether another process has written. */
  refresh(): void {
    this.isChecked = false;
  }

  read(): Findings | undefined {
    const stamp = this.isChecked ? this.known?.stamp : this.stamp();
    this.isChecked = true;
    if (stamp !== undefined && stamp !== this.known?.stamp) {
      const findings = findingsSchema.safeParse(parseJson(readPlace(this.place)?.toString() ?? "")).data;
      this.known = { stamp, findings };
    }
    return this.known?.findings;
  }

  write(findings: Findings): void {
    const { layout, place } = this;
    if (layout.mayKeepCaches() && !layout.options.isLocalTracked())
      bestEffort(() =>
        writeAtomically(place.path, JSON.stringify(findings), layout.make(inside(layout.local, "tmp")), false),
      );
    this.known = { stamp: this.stamp(), findings };
  }

  private stamp(): string {
    const stats = bestEffort(() => lstat(this.place.path));
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : "";
  }
}
