import { keysOfLines } from "../../analysis/anchors/index-keys";
import { foldCase } from "../../model/anchors/path";
import { distinct } from "../../base/lists";
import type { StoredMemory } from "../../model/memories/memory";
import type { Workspace } from "../../ports/workspace";
import { prepareRenames } from "./whereabouts";
import { surveyOf } from "./survey";

/** The memories anchored somewhere else whose code, file or folder may have come to this file. */
export function possibleArrivals(workspace: Workspace, file: string): StoredMemory[] {
  const { store, files } = workspace;
  if (files.kindOf(file) !== "file") return [];
  const lost = lostPlaces(workspace);
  const ids = lost.flatMap((place) => store.anchorsUnder(foldCase(place)).map(({ memoryId }) => memoryId));
  const byCode = store.remember(`code in ${files.root}/${file} ${files.stamp(file) ?? ""}`, () =>
    store.indexed(keysOfLines([...surveyOf(files).lineHashes(file)])),
  );
  return distinct([...byCode, ...[...new Set(ids)].flatMap((id) => store.memory(id) ?? [])], ({ id }) => id);
}

/** The anchored files and folders that are no longer there. */
export function lostPlaces(workspace: Workspace): string[] {
  const { store, files } = workspace;
  return surveyOf(files).remember(`lost places ${store.revision}`, () => {
    const lost = files.absent(store.anchoredPlaces());
    prepareRenames(workspace, lost);
    return lost;
  });
}
