// A seeded repository and its memories. The words come at the frequencies that they have in the quality sets, and one
// in ten is from a long tail of made-up names, as identifiers are.
import { readFileSync } from "node:fs";
import { seeded } from "../../unit/support/random";

const WORDS_EACH = 35;
const AREAS = 60;
const FILES_IN_FOLDER = 10;
const TYPES = ["decision", "constraint", "gotcha", "style_rule", "learning"];
const SYLLABLES = "ba co di fu ga ke li mo nu pa re si to vu xa ze".split(" ");

const RUNNING_TEXT = ["fleet", "clinic", "newsroom"].flatMap((set) =>
  readFileSync(`test/fixtures/quality/${set}/memories.jsonl`, "utf8")
    .trim()
    .split("\n")
    .flatMap((line) =>
      JSON.parse(line)
        .content.toLowerCase()
        .match(/[a-z]+|\d+/g),
    ),
);

const nameOf = (number) => Array.from((number + 256).toString(16), (digit) => SYLLABLES[parseInt(digit, 16)]).join("");

export class Data {
  readonly random;
  readonly files;
  readonly areas = Array.from({ length: AREAS }, (_, area) => nameOf(area));

  constructor(
    readonly size,
    seed = 1,
  ) {
    this.random = seeded(seed);
    this.files = Array.from({ length: Math.max(AREAS * FILES_IN_FOLDER, size / 5) }, (_, file) => {
      const folder = Math.floor(file / FILES_IN_FOLDER);
      const extension = file % FILES_IN_FOLDER === 0 ? "sql" : "ts";
      return `src/${this.areas[folder % AREAS]}/${nameOf(1000 + folder)}/${nameOf(5000 + file)}.${extension}`;
    });
  }

  source(file) {
    const name = file.match(/(\w+)\.\w+$/)[1];
    const length = 40 + this.random.below(200);
    return Array.from(
      { length },
      (_, line) => `const ${name}${line} = f("${name}", ${this.random.below(500)});\n`,
    ).join("");
  }

  words(count) {
    const { below, chance, pick } = this.random;
    return Array.from({ length: count }, () =>
      chance(0.1) ? nameOf(Math.floor(this.size ** (below(1e6) / 1e6))) : pick(RUNNING_TEXT),
    );
  }

  memory() {
    const { chance, pick } = this.random;
    const words = this.words(WORDS_EACH);
    const sentence = (from, to) => `${words.slice(from, to).join(" ")}.`.replace(/^./, (first) => first.toUpperCase());
    return {
      type: pick(TYPES),
      content: `${sentence(0, 14)} ${sentence(14, 25)} ${sentence(25)}`,
      anchors: this.anchors(),
      priority: chance(0.01) ? "critical" : chance(0.08) ? "important" : "normal",
    };
  }

  /** A third are globs, half are files, 8% each are folders and lines, and the rest apply everywhere. */
  anchors() {
    const { below, pick } = this.random;
    const file = pick(this.files);
    const [, area, folder, name] = file.split("/");
    const [within, extension] = [`src/${area}/${folder}/`, name.split(".")[1]];
    const share = below(1000);
    if (share < 100) return [`${within}**`];
    if (share < 200) return [`${within}*.${extension}`];
    if (share < 250) return [`${within}**/*.{ts,tsx}`];
    if (share < 285) return [`${within}${name.split(".")[0]}*`];
    if (share < 318) return [`**/${name}`];
    if (share < 334) return [`src/${area}/**/*.sql`];
    if (share < 835) return [file];
    if (share < 915) return [within];
    const line = 1 + below(35);
    return share < 995 ? [`${file}:${line}-${line + 4}`] : [];
  }

  /** Each selects the constraints that are anchored in its area. */
  modules() {
    return this.areas.map((name) => ({ name, filePatterns: [`src/${name}/**`], memoryTypes: ["constraint"] }));
  }

  /** One to four of a memory's longer words. */
  keywords(memories) {
    const { below, pick, shuffled } = this.random;
    const words = pick(memories).content.match(/[a-z]{5,}/gi);
    return shuffled(words)
      .slice(0, 1 + below(4))
      .join(" ");
  }

  /** Ten words, which no memory has all of. */
  sentence() {
    return this.words(10).join(" ");
  }
}
