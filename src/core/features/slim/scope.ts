import { posix } from "node:path";
import { isProgramExtension } from "../../analysis/file-types";
import { namesIn } from "../../analysis/names/in-text";
import { isCompound, pathKey } from "../../analysis/names/keys";
import { cached } from "../../base/cache";
import { distinct, groupBy, sum } from "../../base/lists";
import { count } from "../../base/text/plain";
import { foldersOf } from "../../model/anchors/path";
import type { Ports } from "../../ports/workspace";
import { isTestFile, resolveName } from "../../read/mentions/resolve";
import { isDocument } from "../../read/relevance/diff";
import { bansWithReplacement, forbids, isAboutTests, isAboutWholeProject } from "./wording";

/** Of the project's code, without its tests: the most that a section may be about, and the most in one folder of a scope. */
const MAX_SHARE = { scope: 0.5, folder: 1 / 3 };
/** How much of a section's text must be in paragraphs that name code, if its heading names none. */
const MIN_NAMING = 0.5;
/** A long text with few names states a principle, and they are its examples. */
const CHARACTERS_FOR_A_NAME = 350;
/** From this many paragraphs on, half of them must be about one place. So many files stand for the others beside them. */
const SEVERAL = 4;
const MAX_PLACES = 30;
const PACKAGE = /^(?:[^/]+|(?:packages|apps|services|libs|modules|crates[\w-]*|plugins)\/[^/]+)\/$/;
const TEST_FOLDER = /^(?:[^/]+\/)*?(?:tests?|__tests__|e2e)\//;
const TEST_NAME = /[._](?:test|spec)\.\w+$|(?<=^|\/)test_(?=[^/]*\.py$)/;

export interface Verdict {
  /** Empty if it is not known where the section applies. */
  scope: string[];
  reason: string;
  /** It does not even move with the section above it. */
  mustStay?: boolean;
}

/** A name in a section, the code that it stands for, and the files that use it. */
interface Found {
  name: string;
  paths: string[];
  users: string[];
}

/** Works out which part of the project a section is about, from the names in it. */
export class ScopeFinder {
  private readonly code: string[];
  private readonly sizes = new Map<string, number>();
  private readonly near: string[];

  constructor(
    private readonly workspace: Ports<"files" | "names">,
    ruleFile: string,
  ) {
    workspace.names.update(Infinity);
    this.near = [...foldersOf(ruleFile).toReversed(), ""];
    this.code = workspace.files
      .list()
      .filter((path) => isProgramExtension(posix.extname(path).slice(1)) && !isTestFile(path));
  }

  /** The files and folders that a heading, or the first words of a list item, are about. */
  subjectOf(title: string): string[] {
    const quoted = Array.from(title.matchAll(/`([\w.@/-]+?)\/?`/g), ([, name = ""]) => this.foldersCalled(name));
    const named = this.namesOf(title).flatMap(({ name, paths }) =>
      /[/.]/.test(name) && !name.includes("::") ? paths : [],
    );
    return [...new Set([...named, ...quoted.flat()])];
  }

  /** `titles` are its headings, the outermost first, and `blocks` its paragraphs, items and examples. */
  verdictOn(titles: string[], blocks: { text: string; isCode: boolean }[]): Verdict {
    const found = blocks.map(({ text, isCode }) => (isCode ? [] : this.namesOf(text)));
    const all = distinct([...this.namesOf(titles.at(-1) ?? ""), ...found.flat()], ({ name }) => name);
    const subject = titles.map((title) => this.placesInTitle(title, all)).findLast((places) => places.length > 0);
    if (subject) {
      const isTests = subject.every((place) => isTestFile(place.replace("*", "a")) || place.includes("*"));
      // A rule of it that names a file elsewhere reaches that file as a mention.
      const scope = this.withoutCovered(subject).slice(0, MAX_PLACES);
      return { scope, reason: isTests ? "it is about tests" : `its heading names ${scope.length > 1 ? "them" : "it"}` };
    }

    const stays = (reason: string, mustStay = true): Verdict => ({ scope: [], reason, mustStay });
    const prose = blocks.flatMap(({ text, isCode }, place) =>
      isCode ? [] : { text, isNaming: !!found[place]?.length },
    );
    const lengthOf = (some: typeof prose) => sum(some.map(({ text }) => text.length));
    if (isAboutWholeProject(titles.at(-1) ?? "")) return stays("it describes the whole project");
    if (all.length === 0) return stays("it names no code", false);
    const fewest = all[0]?.paths[0]?.endsWith("/") ? 1 : 2;
    if (all.length < Math.max(fewest, lengthOf(prose) / CHARACTERS_FOR_A_NAME))
      return stays("it names code only in passing", false);
    if (lengthOf(prose.filter(({ isNaming }) => isNaming)) < MIN_NAMING * lengthOf(prose))
      return stays("most of it names no code", false);
    // In "Never use X; call `y` instead", the name says where the replacement is.
    const isGeneral = (text: string) => bansWithReplacement(text).some((ban) => this.namesOf(ban).length === 0);
    if (prose.some(({ text, isNaming }) => (isNaming ? isGeneral(text) : forbids(text))))
      return stays("it forbids something without saying where");
    // A rule about a function is also for the code that calls it, and for new code beside that.
    const placesOf = (some: Found[]) =>
      some.flatMap(({ paths, users }) => [...paths, ...users]).map((path) => this.widened(path));
    const scope = this.withoutCovered(withNeighbours(commonestFirst(placesOf(all))));
    const byBlock = found.filter((some) => some.length > 0).map(placesOf);
    const isShared = (place: string) =>
      2 * byBlock.filter((own) => own.some((each) => isInside(each, place))).length >= byBlock.length;
    if (byBlock.length >= SEVERAL && !scope.some(isShared)) return stays("its parts are about different code");
    if (scope.length > MAX_PLACES || sum(scope.map((place) => this.shareOf(place))) > MAX_SHARE.scope)
      return stays("the code that it names is all over the project");
    const [first, second] = all.map(({ name }) => name);
    const rest = all.length > 2 ? ` and ${count(all.length - 2, "other name")}` : "";
    return { scope, reason: `it names ${[first, second].filter(Boolean).join(rest ? ", " : " and ")}${rest}` };
  }

  /** A plain word counts only for a package or a top folder: "Logging" is not about the folder that implements it. */
  private placesInTitle(title: string, names: Found[]): string[] {
    const isPart = (place: string) => this.shareOf(place) < 1;
    const named = this.subjectOf(title).filter(isPart);
    if (named.length > 0) return named;
    if (isAboutTests(title)) return this.tests();
    const words = title.toLowerCase().match(/[\p{L}\p{N}_-]+/gu) ?? [];
    const isSubject = (folder: string) => {
      const place = (words as string[]).indexOf(posix.basename(folder).toLowerCase());
      const isNamedBelow = names.some(({ paths }) => paths.some((path) => path.startsWith(folder)));
      return (place === 0 && words.length <= 3) || (place >= 0 && isNamedBelow);
    };
    const packages = new Set(this.code.flatMap(foldersOf).filter((folder) => PACKAGE.test(folder)));
    return [...packages].filter((folder) => isSubject(folder) && this.shareOf(folder) <= MAX_SHARE.scope);
  }

  private tests(): string[] {
    const places = this.workspace.files.list().flatMap((path) => {
      const name = TEST_NAME.exec(path)?.[0];
      return TEST_FOLDER.exec(path)?.[0] ?? (name === undefined ? [] : name === "test_" ? "test_*.py" : `*${name}`);
    });
    const sorted = commonestFirst(places);
    const anywhere = (place: string) => (place.endsWith("/") ? `**/${posix.basename(place)}/**` : place);
    return sorted.length > 4 ? [...new Set(sorted.map(anywhere))] : sorted;
  }

  private namesOf(text: string): Found[] {
    return namesIn(text).flatMap((named) => {
      const isWord = named.kind === "symbol" && !isCompound(named.name) && !/[.:]/.test(named.name);
      const { paths = [], lost } =
        (named.kind !== "script" && !isWord && resolveName(this.workspace, named, this.near)) || {};
      const places = paths.filter(
        (path) => !isDocument(path) && !path.startsWith(".") && (path.includes("/") || this.code.includes(path)),
      );
      if (lost || places.length === 0) return [];
      const { using } =
        named.kind === "symbol" ? this.workspace.names.find(named.name.split(/\W+/).at(-1) ?? "") : { using: [] };
      return { name: named.name, paths: places, users: using.filter((path) => this.code.includes(path)) };
    });
  }

  private foldersCalled(name: string): string[] {
    const { declaring } = this.workspace.names.find(pathKey(`${name}/`));
    return declaring.length === 1 ? declaring : [];
  }

  /** A file's folder, unless that is much of the project. */
  private widened(path: string): string {
    const folder = path.endsWith("/") ? path : foldersOf(path).at(-1);
    return folder !== undefined && !isTestFile(path) && this.shareOf(folder) <= MAX_SHARE.folder ? folder : path;
  }

  private withoutCovered(places: string[]): string[] {
    const outermost = (place: string) => foldersOf(place).find((folder) => places.includes(folder)) ?? place;
    return [...new Set(places.map(outermost))];
  }

  private shareOf(place: string): number {
    return (
      cached(this.sizes, place, () => this.code.filter((path) => isInside(path, place)).length) /
      Math.max(1, this.code.length)
    );
  }
}

function commonestFirst(places: string[]): string[] {
  return [...groupBy(places, (place) => place)].sort(([, a], [, b]) => b.length - a.length).map(([place]) => place);
}

/** Several files of a large folder become all of its files, without its subfolders. */
function withNeighbours(places: string[]): string[] {
  const globOf = (place: string) => (/\/./.test(place) && !place.endsWith("/") ? `${posix.dirname(place)}/*` : place);
  const groups = groupBy(places, globOf);
  return places.map((place) => ((groups.get(globOf(place))?.length ?? 0) >= SEVERAL ? globOf(place) : place));
}

function isInside(path: string, place: string): boolean {
  if (place.endsWith("/*")) return !path.endsWith("/") && posix.dirname(path) === posix.dirname(place);
  return place.endsWith("/") ? path.startsWith(place) : path === place;
}
