import { keysOfLines } from "../../analysis/anchors/index-keys";
import { VersionedCache } from "../../base/cache";
import { distinct } from "../../base/lists";
import { foldCase } from "../../model/anchors/path";
import type { StoredMemory } from "../../model/memories/memory";
import type { FollowPorts, Ports } from "../../ports/workspace";
import { surveyOf } from "./tree-index";
import { prepareRenames } from "./renames";

/** By a file's path and stamp. */
const memoriesByCode = new VersionedCache<string, StoredMemory[]>(1000);
const missingPlaces = new VersionedCache<object, string[]>(2);

/** The memories anchored somewhere else whose code, file or folder may have come to this file. */
export function possibleArrivals(workspace: FollowPorts & Ports<"memories">, file: string): StoredMemory[] {
  const { files } = workspace;
  if (files.kindOf(file) !== "file") return [];
  const lost = lostPlaces(workspace);
  const ids = lost.flatMap((place) => workspace.anchors.under(foldCase(place)).map(({ memoryId }) => memoryId));
  const byCode = memoriesByCode.get(workspace.fold.revision, `${files.root}/${file} ${files.stamp(file) ?? ""}`, () =>
    workspace.anchors.memoriesWithKeys(keysOfLines([...surveyOf(files).lineHashes(file)])),
  );
  return distinct([...byCode, ...[...new Set(ids)].flatMap((id) => workspace.memories.get(id) ?? [])], ({ id }) => id);
}

/** The anchored files and folders that are no longer there. */
export function lostPlaces(workspace: FollowPorts): string[] {
  const { files } = workspace;
  return missingPlaces.get(surveyOf(files).version, workspace.fold.revision, () => {
    const lost = files.absent(workspace.anchors.places());
    prepareRenames(workspace, lost);
    return lost;
  });
}
