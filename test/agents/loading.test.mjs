// Shows which rule files each real client sends to a scripted model, and when. It needs Linux and Node 22.
// The table in docs/benchmarks.md comes from here: when it differs, the failure prints the one to paste.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AGENTS, createRepository, play } from "./support.mjs";

const DOCS = "docs/benchmarks.md";
/** Holdfast withholds nothing from Cline, and so needs no proof of what it loads. */
const CLIENTS = Object.keys(AGENTS).filter((client) => client !== "cline");
/** Each is also a folder, whose file is touched in that way only. */
const TRIGGERS = ["read", "shell", "write"];
const HISTORY = "Herons were here before the compaction.";

/** In long words, since Copilot refuses to start if its rule files take too many tokens. */
const padding = (bytes) => `\n\`\`\`\n${`${"international ".repeat(7)}.\n`.repeat(bytes / 100)}\`\`\`\n\n`;
const frontMatter = (field, value) => `---\n${field}: "${value}"\n---\n`;
const perTrigger = (place) => TRIGGERS.map(place);
const nested = (name) => [`Nested \`${name}\``, ...perTrigger((folder) => [`${folder}/${name}`])];

const TOP_FILES = ["CLAUDE.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md"];
const importsOf = (path) => {
  const up = path.includes("/") ? "../" : "";
  return `See @${up}hop1.md for more.\n\nSee @${up}colon.md: it has more.\n\n- @${up || "./"}notes.txt\n\n`;
};

// A row is its label, then a [path, text before the rule] for each of its rules. Rules in one file follow each other.
const PROJECTS = {
  "every kind of file": [
    ["`CLAUDE.md`", ["CLAUDE.md", importsOf("CLAUDE.md")]],
    ["`.claude/CLAUDE.md`", [".claude/CLAUDE.md"]],
    ["`CLAUDE.local.md`", ["CLAUDE.local.md"]],
    ["`GEMINI.md`", ["GEMINI.md", importsOf("GEMINI.md")]],
    ["`.github/copilot-instructions.md`", [TOP_FILES[3], importsOf(TOP_FILES[3])]],
    ["`AGENTS.md`, beside those", ["AGENTS.md", importsOf("AGENTS.md")]],
    ["`.claude/rules/`, no `paths`", [".claude/rules/all.md"], [".claude/rules/deep/all.md"]],
    [
      "`.claude/rules/`, with `paths`",
      ...perTrigger((folder) => [`.claude/rules/${folder}.md`, frontMatter("paths", `${folder}/**`)]),
    ],
    [
      "`.github/instructions/`, `applyTo` of `**` or `**/*`",
      [".github/instructions/all.instructions.md", frontMatter("applyTo", "**")],
      [".github/instructions/deep/any.instructions.md", frontMatter("applyTo", "**/*")],
    ],
    [
      "`.github/instructions/`, narrower `applyTo`",
      ...perTrigger((folder) => [
        `.github/instructions/${folder}.instructions.md`,
        frontMatter("applyTo", `${folder}/**`),
      ]),
    ],
    nested("CLAUDE.md"),
    nested("GEMINI.md"),
    nested("AGENTS.md"),
    [
      "`@import`, one to four hops away",
      ["notes.txt"],
      ...[1, 2, 3, 4].map((hop) => [`hop${hop}.md`, `@hop${hop + 1}.md\n\n`]),
    ],
    ["`@import`, five hops away", ["hop5.md"]],
    ["`@import` followed by a colon", ["colon.md"]],
    ["A rule just within 32 KiB", ...TOP_FILES.map((path) => [path, padding(32_000)])],
    [
      "A rule past 32 KiB, up to 128 KiB",
      ...TOP_FILES.flatMap((path) => [
        [path, padding(800)],
        [path, padding(97_000)],
      ]),
    ],
  ],
  "AGENTS.md alone": [
    ["`AGENTS.md`, alone", ["AGENTS.md", "@more.md\n\n"]],
    ["`@import` in it", ["more.md"]],
    ["Nested `AGENTS.md`, alone", ...nested("AGENTS.md").slice(1)],
  ],
  "an override": [
    ["`AGENTS.override.md`", ["AGENTS.override.md"]],
    ["`AGENTS.md`, beside an override", ["AGENTS.md"]],
  ],
};

// Gemini CLI compacts only when a prompt follows an answer, so this hook sends it one more.
const GEMINI_SETTINGS = JSON.stringify({
  hooks: {
    AfterAgent: [
      {
        hooks: [
          {
            type: "command",
            command: `mkdir "$HOME/prompted" 2>/dev/null && echo '{"decision":"deny","reason":"Go on."}' || true`,
          },
        ],
      },
    ],
  },
});

function createProject(t, rows) {
  const files = { "history.log": `${HISTORY}\n`, ".gemini/settings.json": GEMINI_SETTINGS };
  const firstRules = {};
  let count = 0;
  const rules = rows.flatMap(([row, ...places]) =>
    places.map(([path, before = ""]) => {
      const text = `Never ship crate number ${++count} unsealed.`;
      files[path] = `${files[path] ?? ""}${before}# Crates\n\n- ${text}\n`;
      return { row, path, text, firstInFile: (firstRules[path] ??= text) };
    }),
  );
  const { cwd, holdfast } = createRepository(t, files);
  holdfast("import");
  // A pack for files has a project-wide rule only if the question is about it.
  const request = ["crate", "--budget", "20000", ...TRIGGERS.flatMap((folder) => ["--file", `${folder}/a.ts`])];
  return { cwd, rules, pack: (...options) => holdfast("context", ...request, ...options).markdown };
}

/** The requests before compaction, of which the nth follows the nth trigger, and those after it. */
async function observe(client, cwd) {
  for (const folder of TRIGGERS) mkdirSync(join(cwd, folder), { recursive: true });
  for (const folder of ["read", "shell"]) writeFileSync(join(cwd, folder, "a.ts"), `// In ${folder}.\n`);
  const full = { tokens: 990_000, ...(client === "gemini" ? { say: "Finished." } : { shell: "true" }) };
  const steps = [
    { read: "read/a.ts" },
    { shell: "cat shell/a.ts" },
    { write: "write/a.ts", content: "// In write.\n" },
    // The next client finds the project as this one did.
    { shell: "rm read/a.ts shell/a.ts write/a.ts && sort history.log" },
    // Compaction may keep the newest turns.
    { shell: "seq 2000" },
    { shell: "true" },
    full,
    // Copilot compacts in the background.
    { shell: "sleep 1" },
    { shell: "true" },
  ];
  const bodies = await play({ client, cwd, steps });
  const before = bodies.slice(0, steps.indexOf(full) + 1);
  assert.deepEqual(
    ["// In read.", "// In shell.", HISTORY].filter((text) => !before.at(-1).includes(text)),
    [],
    `${client} did not carry out every step`,
  );
  return { before, after: bodies.slice(before.length).filter((body) => !body.includes(HISTORY)) };
}

function cellFor(rules, { before }, withheld) {
  const arrival = ({ text }) => before.findIndex((body) => body.includes(text));
  // How far a client reads says nothing in a file that it does not open.
  const telling = rules.filter((rule) => rule.text === rule.firstInFile || before[0].includes(rule.firstInFile));
  const loaded = telling.filter((rule) => arrival(rule) >= 0);
  if (loaded.length === 0) return "no";
  const moments = new Set(loaded.map((rule) => ["start", ...TRIGGERS][arrival(rule)] ?? "later"));
  if (moments.has("start") && loaded.length < telling.length) moments.add("in part");
  const when = [...moments].join(", ");
  return rules.some((rule) => withheld.includes(rule)) ? `**${when}**` : when;
}

/** One answer for all of a client's rules, since which ones Claude Code sends again differs from run to run. */
function compactionCell(runs, isOfKind) {
  if (runs.some(({ after }) => after.length === 0)) return "not reached";
  const found = runs.flatMap(({ rules, before, after }) =>
    rules
      .filter(({ text }) => before.at(-1).includes(text) && isOfKind(before[0].includes(text)))
      .flatMap(({ text }) => after.map((body) => body.includes(text))),
  );
  if (found.length === 0) return "none loaded";
  if (!found.includes(false)) return "kept";
  return found.includes(true) ? "some dropped" : "dropped";
}

/** The table with this heading, without the padding that Prettier adds. */
function tableIn(markdown, heading) {
  const tables = markdown
    .match(/(?:^\|.*\n)+/gm)
    .map((table) => table.trim().replace(/ +/g, " ").replace(/-{3,}/g, "---"));
  return tables.find((table) => table.startsWith(`| ${heading} |`));
}

test("the rule files that each client loads", async (t) => {
  const cells = new Map();
  const add = (row, cell) => cells.set(row, [...(cells.get(row) ?? []), cell]);
  const runs = Object.fromEntries(CLIENTS.map((client) => [client, []]));

  for (const [name, rows] of Object.entries(PROJECTS)) {
    const { cwd, rules, pack } = createProject(t, rows);
    const whole = pack();
    for (const client of CLIENTS)
      await t.test(`${client} starts with each rule that it is not given, and keeps it, with ${name}`, async () => {
        const given = pack("--agent", AGENTS[client]);
        const withheld = rules.filter(({ text }) => whole.includes(text) && !given.includes(text));
        const seen = await observe(client, cwd);
        runs[client].push({ rules, ...seen });
        for (const [row] of rows)
          add(
            row,
            cellFor(
              rules.filter((rule) => rule.row === row),
              seen,
              withheld,
            ),
          );

        const missingFrom = (body) => withheld.filter(({ text }) => !body.includes(text));
        assert.equal(withheld.length > 0, client !== "gemini", "Rules are withheld from every client but Gemini CLI");
        assert.deepEqual(missingFrom(seen.before[0]), []);
        assert.deepEqual(seen.after.flatMap(missingFrom), []);
        assert.ok(withheld.length === 0 || seen.after.length > 0, "Compaction was not reached");
      });
  }

  await t.test(`are those in ${DOCS}`, () => {
    for (const client of CLIENTS) {
      add(
        "After compaction: rules from the start",
        compactionCell(runs[client], (atStart) => atStart),
      );
      add(
        "After compaction: rules loaded later",
        compactionCell(runs[client], (atStart) => !atStart),
      );
    }
    const heading = ["Rules", ...CLIENTS.map((client) => `\`${AGENTS[client]}\``)];
    const observed = [heading, heading.map(() => "---"), ...[...cells].map((row) => row.flat())]
      .map((row) => `| ${row.join(" | ")} |`)
      .join("\n");
    const documented = tableIn(readFileSync(DOCS, "utf8"), heading[0]);
    assert.ok(documented === observed, `The table in ${DOCS} is not the one observed:\n\n${observed}\n`);
  });
});
