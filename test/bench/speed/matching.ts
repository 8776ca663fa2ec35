import { Minimatch } from "minimatch";
import { recordedOn } from "../../../src/core/read/applicable/applicable";
import { openSession } from "../../../src/host/session";
import { percentile } from "./figures";
import { GUARDED } from "./stores";

const WARM_UP = 200;
const CALLS = 500;
const SCANS = 50;

/** In a session like the editor's: the index against a scan that gives the same answer, and then the whole use case. */
export async function measureMatching(root, data, memories) {
  const session = await openSession({ root, source: "bench", watched: true });
  const { store } = session;
  store.catchUp();
  const patterns = [...memories, GUARDED].flatMap(({ anchors, content }) =>
    anchors.map((anchor) => {
      const glob = anchor.replace(/:.*/, "").replace(/\/$/, "/**");
      return { content, pattern: new Minimatch(glob, { dot: true }) };
    }),
  );
  const times = { index: [], scan: [], first: [], again: [] };
  const counts = [];
  const time = (name, round, work) => {
    const start = performance.now();
    const result = work();
    if (round >= 0) times[name].push(performance.now() - start);
    return result;
  };
  const contents = (found) => String(found.map(({ content }) => content).sort());

  for (let round = -WARM_UP; round < CALLS; round++) {
    const file = data.random.pick(data.files);
    const found = time("index", round, () => recordedOn(store.ports, file, false));
    if (round % (CALLS / SCANS) !== 0) continue;
    const scanned = time("scan", round, () => patterns.filter(({ pattern }) => pattern.match(file)));
    if (contents(scanned) !== contents(found)) throw new Error(`The index and the scan differ on ${file}.`);
  }
  for (const [place, file] of data.random.shuffled(data.files).slice(0, 600).entries()) {
    const round = place - WARM_UP;
    time("first", round, () => session.perform("memoriesFor", { file }));
    counts.push(time("again", round, () => session.perform("memoriesFor", { file })).memories.length);
  }
  session.close();
  const median = (name) => percentile(times[name], 0.5);
  return {
    "Memories on a file by a scan, median": median("scan"),
    "Memories on a file by the index, median": median("index"),
    "All that applies to a file, first time, median": median("first"),
    "All that applies to a file, first time, p95": percentile(times.first, 0.95),
    "All that applies to a file, again, median": median("again"),
    "Memories that apply, median count": percentile(counts, 0.5),
  };
}
