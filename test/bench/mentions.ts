// Records a repository's rules as plain memories, checks out much earlier code, and compares the flags of `check` with
// a plain search for each name in backticks. Usage: mentions.ts [--flags] <clone>...
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Checkout } from "./checkout";

const DAYS_BACK = 120;
const { values, positionals: clones } = parseArgs({ allowPositionals: true, options: { flags: { type: "boolean" } } });

/** Tells whether a span is a path of the tree, or a word of its code. Undefined for a span that is neither in shape. */
function searcherOf(checkout) {
  const { root } = checkout;
  const files = checkout.git("ls-files", "-z").split("\0").filter(Boolean);
  const paths = `/${files.join("/\n/")}/`;
  const words = new Set();
  for (const file of files.filter((name) => !/\.(mdx?|mdc|rst|txt)$/.test(name) && existsSync(join(root, name)))) {
    const stats = statSync(join(root, file));
    if (stats.isFile() && stats.size < 2 ** 21)
      for (const word of readFileSync(join(root, file), "latin1").match(/\w+/g) ?? []) words.add(word);
  }
  return (span) => {
    if (
      /^[\w.@-]+\/[\w.@/-]*$|^[\w.-]+\.(\w{1,4})$/.test(span) &&
      paths.includes(`/${span.replace(/^\.\/|\/$/g, "")}/`)
    )
      return true;
    if (/^[\w.@-]+\/[\w.@/-]*$|\.(tsx?|m?js|py|rs|md|json|ya?ml|toml)$/.test(span))
      return /\s/.test(span) ? undefined : false;
    const name = /^([A-Za-z_]\w*(?:(?:\.|::)\w+)*)(?:\(.*\))?$/.exec(span)?.[1];
    return name && /[a-z][A-Z]|\w_\w/.test(name) ? name.split(/\.|::/).every((part) => words.has(part)) : undefined;
  };
}

const totals = { gone: 0, caught: 0, sound: 0, falseAlarms: 0 };
const rowOf = ({ gone, caught, sound, falseAlarms }) => ({
  flagged: `${((100 * caught) / gone).toFixed(1)}% of ${gone}`,
  "false alarms": `${((100 * falseAlarms) / sound).toFixed(1)}% of ${sound}`,
});
const rows = {};
for (const clone of clones) {
  const checkout = new Checkout(resolve(clone));
  const head = checkout.resolve("HEAD");
  checkout.switchTo(head);
  checkout.holdfast("import");
  const start = performance.now();
  const atHead = checkout.holdfast("check").mentions;
  const seconds = (performance.now() - start) / 1000;
  if (values.flags) for (const flag of atHead) console.log(JSON.stringify(flag));
  const rules = checkout.holdfast("list", "--limit", "100000").memories;

  checkout.clearStore();
  const lines = rules.map(({ type, content, anchors }) =>
    JSON.stringify({ type, content, anchors: anchors.map(({ path }) => path) }),
  );
  const file = join(checkout.root, ".git/rules.jsonl");
  writeFileSync(file, lines.join("\n"));
  checkout.holdfast("import", file);
  const existed = searcherOf(checkout);
  const time = Number(checkout.inClone("log", "-1", "--format=%ct", head)) - DAYS_BACK * 86_400;
  checkout.switchTo(
    checkout.inClone("rev-list", "-1", "--first-parent", `--before=${time}`, head) ||
      checkout.inClone("rev-list", "--first-parent", head).split("\n").at(-100),
  );
  const exists = searcherOf(checkout);
  const flags = checkout.holdfast("check").mentions;

  const counts = { gone: 0, caught: 0, sound: 0, falseAlarms: 0 };
  for (const { id, content } of checkout.holdfast("list", "--limit", "100000").memories) {
    const spans = [...content.replace(/```[^]*?```/g, "").matchAll(/`([^`\n]+)`/g)]
      .map(([, span]) => span)
      .filter((span) => exists(span) !== undefined);
    const gone = spans.filter((span) => existed(span) && !exists(span));
    const own = flags.filter(({ memoryId }) => memoryId === id);
    const [total, flagged] =
      gone.length > 0 ? ["gone", "caught"] : spans.length > 0 && spans.every(exists) ? ["sound", "falseAlarms"] : [];
    if (!total) continue;
    counts[total]++;
    counts[flagged] += Number(own.length > 0);
    if (values.flags && (total === "gone") !== own.length > 0)
      console.log(JSON.stringify({ missed: gone, wrong: own.map(({ name }) => name), content }));
  }
  for (const key of Object.keys(totals)) totals[key] += counts[key];
  rows[basename(dirname(clone))] = {
    rules: rules.length,
    ...rowOf(counts),
    "flags at HEAD": atHead.length,
    "first check, s": seconds.toFixed(1),
  };
  checkout.remove();
}
console.table({ ...rows, all: rowOf(totals) });
