import { posix } from "node:path";
import { fileHashes } from "../../analysis/code/fingerprint";
import { readSketch, sketchLikeness, sketchOf } from "../../analysis/code/probes";
import { cached, VersionedCache } from "../../base/cache";
import { groupBy } from "../../base/lists";
import type { Snapshot } from "../../model/anchors/anchor";
import type { FollowPorts, Ports } from "../../ports/workspace";
import { holds, surveyOf } from "./tree-index";

// Where files and folders went, when they were renamed outside the editor. Git is asked first, and content decides
// what git cannot know: a plain `mv`, or a workspace without history.

const LONGEST_CHAIN = 8;
const MOST_VOTERS = 50;
const FEW_FILES = 500;
const LEAST_LIKENESS = 0.6;

const fileRenames = new VersionedCache<string, ReturnType<typeof followGit>>(50_000);
const folderRenames = new VersionedCache<string, { path?: string }>(50_000);
const addedFiles = new WeakMap<object, Set<string>>();
const addedFilesByName = new WeakMap<object, Map<string, string[]>>();
const deletedTexts = new VersionedCache<object, Map<string, string>>(2);

/** The file's present path, if it can be told. */
export function fileNow(workspace: FollowPorts, path: string, snapshot: Snapshot = {}): string | undefined {
  const known = fileRenames.get(surveyOf(workspace.files).version, path, () => followGit(workspace, path));
  if (known.path) return known.path;
  const allowed = (file: string) => !known.coexisted(file) && !snapshot.elsewhere?.includes(file);
  const [identical, another] = surveyOf(workspace.files).filesWithDigest(snapshot.digest).filter(allowed);
  if (identical && !another) return identical;
  return snapshot.sketch ? bestLookalike(workspace, path, readSketch(snapshot.sketch), allowed) : undefined;
}

/** The folder's present path, if most of its files went to one place. Both paths end in `/`. */
export function folderNow(workspace: FollowPorts, folder: string, snapshot: Snapshot = {}): string | undefined {
  const { files, git } = workspace;
  const survey = surveyOf(files);
  const { path: byGit } = folderRenames.get(survey.version, folder, () => {
    const members = [...new Set([...lostFiles(workspace).keys(), ...git.renames([folder]).keys()])].filter((file) =>
      file.startsWith(folder),
    );
    const homes = members.slice(0, MOST_VOTERS).flatMap((file) => {
      const [now, name] = [fileNow(workspace, file), file.slice(folder.length)];
      // A file that says nothing, such as an image, votes for the one new folder that has its name.
      const [named, another] =
        now === undefined
          ? git.uncommitted().added.filter((added) => added.endsWith(`/${name}`) && !files.read(added))
          : [];
      if (named && !another) return [named.slice(0, -name.length)];
      return now === undefined ? [] : [now.endsWith(`/${name}`) ? now.slice(0, -name.length) : ""];
    });
    return { path: majorityOf(homes, homes.length) };
  });
  if (byGit) return byGit;

  const sample = Object.entries(snapshot.files ?? {});
  const homes = sample.flatMap(([name, hash]) =>
    files
      .list()
      .filter((file) => file.endsWith(`/${name}`) && holds(survey.lineHashes(file), parseInt(hash, 16)))
      .map((file) => file.slice(0, -name.length)),
  );
  return majorityOf(
    homes.filter((home) => !snapshot.elsewhere?.includes(home)),
    sample.length,
  );
}

/** Tells git which paths are about to be asked for, so that it can look them all up at once. */
export function prepareRenames({ git }: Ports<"git">, paths: string[]): void {
  if (paths.length > 0) git.renames(paths);
}

/** `coexisted` tells of files that were there beside this one, and so cannot be what it became. */
function followGit(workspace: FollowPorts, start: string): { path?: string; coexisted: (file: string) => boolean } {
  const { files, git } = workspace;
  const survey = surveyOf(files);
  let path = start;
  for (let step = 0; step < LONGEST_CHAIN; step++) {
    const text = lostFiles(workspace).get(path);
    if (text !== undefined) {
      const added = cached(addedFiles, survey.version, () => new Set(git.uncommitted().added));
      const sketch = readSketch(sketchOf(fileHashes(text)));
      const staged = git.uncommitted().renamed.get(path);
      const namesakes =
        cached(addedFilesByName, survey.version, () => groupBy(added, (file) => posix.basename(file))).get(
          posix.basename(path),
        ) ?? [];
      const among = (some: string[]) => bestLookalike(workspace, path, sketch, (file) => added.has(file), some);
      const now = staged && files.kindOf(staged) ? staged : (among(namesakes) ?? among([...added]));
      return { path: now, coexisted: (file) => !added.has(file) };
    }
    const next = git.renames([path]).get(path);
    if (next === undefined) break;
    if (files.kindOf(next) === "file") return { path: next, coexisted: () => false };
    path = next;
  }
  return { coexisted: () => false };
}

/** The committed text of the anchored files that are gone from the working tree, and of some in each anchored folder. */
function lostFiles(workspace: FollowPorts): Map<string, string> {
  return deletedTexts.get(surveyOf(workspace.files).version, workspace.fold.revision, () => {
    const { deleted } = workspace.git.uncommitted();
    const places = new Set(deleted.length > 0 ? workspace.anchors.places() : []);
    const folders = [...places].filter((place) => place.endsWith("/") && !workspace.files.kindOf(place));
    const voters = folders.flatMap((folder) => deleted.filter((file) => file.startsWith(folder)).slice(0, MOST_VOTERS));
    return workspace.git.committedTexts(
      deleted.length <= FEW_FILES ? deleted : [...deleted.filter((file) => places.has(file)), ...voters],
    );
  });
}

function bestLookalike(
  { files }: Ports<"files">,
  path: string,
  sketch: number[],
  allowed: (file: string) => boolean,
  among?: string[],
) {
  const survey = surveyOf(files);
  const candidates =
    among && among.length <= FEW_FILES
      ? among.map((file) => ({ path: file, hashes: survey.lineHashes(file) }))
      : survey.relatives(path);
  const name = posix.basename(path);
  const [best, second] = candidates
    .map((file) => ({ path: file.path, likeness: sketchLikeness(sketch, file.hashes) }))
    .filter((file) => file.likeness >= LEAST_LIKENESS && allowed(file.path))
    // Between lookalikes, the one that kept the name is the one that was moved.
    .map((file) => ({ ...file, likeness: file.likeness + (`/${file.path}`.endsWith(`/${name}`) ? 0.2 : 0) }))
    .sort((a, b) => b.likeness - a.likeness);
  return best && best.likeness - (second?.likeness ?? 0) >= 0.1 ? best.path : undefined;
}

function majorityOf(homes: string[], voters: number): string | undefined {
  const [winner, rival] = [...new Set(homes)].filter(
    (home) => home && homes.filter((other) => other === home).length > voters / 2,
  );
  return rival ? undefined : winner;
}
