import { Minimatch } from "minimatch";
import { openSession } from "../../../src/host/session";
import { percentile, timed } from "./figures";

const WARM_UP = 200;
const CALLS = 500;
const SCANS = 50;

/** The whole use case, in a session like the editor's, against a scan that only tries every glob. */
export async function measureMatching(root, data, memories) {
  const session = await openSession({ root, source: "bench", watched: true });
  const globs = memories.flatMap(({ anchors, content }) =>
    anchors.filter((anchor) => anchor.includes("*")).map((glob) => [new Minimatch(glob, { dot: true }), content]),
  );
  const [times, scans, counts] = [[], [], []];
  for (let round = -WARM_UP; round < CALLS; round++) {
    const file = data.random.pick(data.files);
    let [found, scanned] = [[], []];
    const took = await timed(() => (found = session.perform("memoriesFor", { file }).memories));
    if (round < 0) continue;
    times.push(took);
    counts.push(found.length);
    if (round % (CALLS / SCANS) > 0) continue;
    scans.push(await timed(() => (scanned = globs.filter(([glob]) => glob.match(file)))));
    const contents = new Set(found.map(({ content }) => content));
    if (scanned.some(([, content]) => !contents.has(content))) throw new Error(`The scan finds more for ${file}.`);
  }
  session.close();
  return {
    "Memories for a file, median": percentile(times, 0.5),
    "Memories for a file, p95": percentile(times, 0.95),
    "Memories that apply to it, median count": percentile(counts, 0.5),
    "Scan of precompiled globs, median": percentile(scans, 0.5),
  };
}
