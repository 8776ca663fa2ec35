import { hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import { compareText } from "../../base/lists";
import { count, withCommas } from "../../base/text/plain";

/** The part of the repository that the picture shows. */
export interface Focus {
  /** With its `/`, or "" for the workspace. */
  folder: string;
  /** Leaves the subfolders out. */
  filesOnly?: boolean;
  /** Leaves out this many of the largest areas, which a wider picture showed. */
  skip?: number;
  /** The one file in the picture whose memories are listed. */
  file?: string;
}

/** In percent of the area around it. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A folder, a file, or several that are drawn as one. */
export interface Area {
  name: string;
  /** "loose" is the files beside a folder's subfolders, and "rest" is all for which there was no room. */
  kind: "folder" | "file" | "loose" | "rest";
  /** Where a click on it leads. */
  focus: Focus;
  files: string[];
  box: Box;
  /** Only an area with room for them has parts. */
  parts: Area[];
}

type Unplaced = Omit<Area, "box" | "parts">;

/** The picture's usual size in pixels. It stretches, so these only decide shapes and what has room. */
const [WIDTH, HEIGHT] = [880, 340];
const HEADER_HEIGHT = 24;
const MAX_AREAS = 24;
const LEVELS = 3;
const MAX_TIMES_THE_REST = 8;
/** In square pixels. A part must have room for its name, and every area must be large enough to click. */
const [ROOM_FOR_A_PART, SMALLEST_AREA] = [8000, 6400];

/** The areas in focus. However many files there are, there are only as many areas as the picture has room for. */
export function areasOf(allFiles: string[], { folder, filesOnly, skip }: Focus): Area[] {
  const files = allFiles.filter((file) => file.startsWith(folder));
  return opened(divide(files, { folder, filesOnly, skip }, MAX_AREAS), WIDTH, HEIGHT, LEVELS);
}

/** An area shows its parts if it has room to name those that hold most of its files. */
function opened(areas: Unplaced[], outerWidth: number, outerHeight: number, levels: number): Area[] {
  return place(areas, outerWidth, outerHeight).map((area) => {
    const width = (area.box.width * outerWidth) / 100;
    const height = (area.box.height * outerHeight) / 100 - HEADER_HEIGHT;
    const room = Math.min(MAX_AREAS, Math.floor((width * height) / ROOM_FOR_A_PART));
    if (levels === 1 || area.kind === "file" || area.kind === "rest" || room < 2 || height < 2 * HEADER_HEIGHT)
      return area;
    const parts = divide(area.files, area.focus, room);
    const unnamed = parts.find(({ kind }) => kind === "rest")?.files.length ?? 0;
    const isWorthIt = parts.length > 1 && unnamed < area.files.length / (parts[0]?.kind === "file" ? 4 : 2);
    return isWorthIt ? { ...area, parts: opened(parts, width, height, levels - 1) } : area;
  });
}

/** The largest first. Those past `most` become one area, which leads on to them. */
function divide(files: string[], { folder, filesOnly, skip = 0 }: Focus, most: number): Unplaced[] {
  const subfolders = new Map<string, string[]>();
  const loose: string[] = [];
  for (const file of files) {
    const name = file.slice(folder.length, Math.max(folder.length, file.indexOf("/", folder.length) + 1));
    if (name === "") loose.push(file);
    else if (!filesOnly && !subfolders.get(name)?.push(file)) subfolders.set(name, [file]);
  }
  const fileArea = (file: string): Unplaced => ({
    name: file.slice(folder.length),
    kind: "file",
    focus: { folder, filesOnly: true, file },
    files: [file],
  });
  const looseAreas: Unplaced[] =
    subfolders.size > 0 && loose.length > 1
      ? [{ name: count(loose.length, "loose file"), kind: "loose", focus: { folder, filesOnly: true }, files: loose }]
      : loose.map(fileArea);
  const all = [...Array.from(subfolders.values(), (inside) => folderArea(folder, inside)), ...looseAreas]
    .sort((a, b) => b.files.length - a.files.length || compareText(a.name, b.name))
    .slice(skip);
  const shown = all.length > most ? all.slice(0, most - 1) : all;
  // A file that is clicked stays in the picture that it was clicked in.
  for (const { focus } of shown) if (focus.file) Object.assign(focus, { filesOnly, skip });
  if (shown === all) return all;
  const rest = all.slice(shown.length);
  return [
    ...shown,
    {
      name: `${withCommas(rest.length)} more`,
      kind: "rest",
      focus: { folder, filesOnly, skip: skip + shown.length },
      files: rest.flatMap((area) => area.files),
    },
  ];
}

/** Folders that hold nothing but the next one, such as `src/main/java/`, are one area. */
function folderArea(parent: string, files: string[]): Unplaced {
  let folder = files[0]?.replace(/[^/]*$/, "") ?? parent;
  for (const file of files) while (!file.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  return { name: folder.slice(parent.length), kind: "folder", focus: { folder }, files };
}

function place(areas: Unplaced[], width: number, height: number): Area[] {
  interface Node {
    area?: Unplaced;
    weight?: number;
    children?: Node[];
  }
  const total = areas.reduce((sum, { files }) => sum + files.length, 0);
  const least = (total * SMALLEST_AREA) / (width * height);
  const weights = areas.map(({ files }) => Math.max(files.length, least));
  const whole = weights.reduce((sum, weight) => sum + weight, 0);
  // An area that has nearly all the files would leave the others a strip too thin for a name.
  const children = areas.map((area, index) => {
    const weight = weights[index] ?? 0;
    return { area, weight: areas.length > 1 ? Math.min(weight, MAX_TIMES_THE_REST * (whole - weight)) : weight };
  });
  const tree = hierarchy<Node>({ children }).sum(({ weight = 0 }) => weight);
  tree.sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  // Names are wide, so the layout is made narrower than the picture, and stretched.
  const [across, down] = [width / 1.8, height];
  const layout = treemap<Node>().tile(treemapSquarify.ratio(1)).size([across, down]);
  return layout(tree)
    .leaves()
    .flatMap(({ data: { area }, x0, x1, y0, y1 }) => {
      const box = {
        left: (100 * x0) / across,
        top: (100 * y0) / down,
        width: (100 * (x1 - x0)) / across,
        height: (100 * (y1 - y0)) / down,
      };
      return area ? [{ ...area, box, parts: [] }] : [];
    });
}
