import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seeded } from "../../unit/support/random";
import { Checkout } from "../checkout";
import { Data } from "./data";
import { holdfastIn, measureServers } from "./over-mcp";

/** Imports a clone's rules at its HEAD, and measures a server on them. Questions and writes take their words from the rules. */
export async function measureRepository(clone) {
  const checkout = new Checkout(clone);
  const home = mkdtempSync(join(tmpdir(), "holdfast-bench-"));
  checkout.switchTo(checkout.resolve("HEAD"));
  const start = performance.now();
  checkout.holdfast("import");
  const importing = (performance.now() - start) / 1000;
  const memories = checkout
    .holdfast("list", "--limit", "100000")
    .memories.filter(({ content }) => /[a-z]{5}/.test(content));
  const files = checkout.git("ls-files").split("\n");
  const words = memories.flatMap(({ content }) => content.toLowerCase().match(/[a-z]+/g));
  const random = seeded(4);
  const data = Object.assign(new Data(0), {
    random,
    files: files.filter((file) => /^[\w/-]+\.(ts|py|java|go|rs)$/.test(file)),
    words: (count) => Array.from({ length: count }, () => random.pick(words)),
    anchors: () => [random.pick(data.files)],
  });
  const [figures] = await measureServers([holdfastIn(checkout.root, home)], data, memories);
  checkout.remove();
  rmSync(home, { recursive: true });
  return { Files: files.length, Rules: memories.length, "Import of them all, seconds": importing, ...figures };
}
