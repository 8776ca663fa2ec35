import { expect, test } from "vitest";
import { Project } from "../support/project";

const record = (title, status, more = "") =>
  `# ${title}\n\n## Status\n\n${status}\n\n## Context\n\nThe queue lost jobs.\n\n## Decision\n\nWe will use ${title.split(" ").at(-1)}.\n\n## Consequences\n\nMore to run.\n${more}`;
const folder = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`docs/adr/${name}.md`, text]));

/** Each record's file name, status and successor. */
async function states(project) {
  const { memories } = await project.run("list", "--include-superseded");
  const nameOf = (id) => memories.find((memory) => memory.id === id)?.provenance.file.slice(9, -3);
  return memories
    .map(({ id, status, supersededBy }) => [nameOf(id), status, nameOf(supersededBy)].filter(Boolean).join(" "))
    .sort();
}

test("a record becomes one decision, with its why and its link", async () => {
  const project = new Project().write(
    folder({
      "0001-use-kafka": record("1. Use Kafka", "Accepted"),
      README: "# Index",
      template: record("Title", "Proposed"),
    }),
  );
  expect(await project.run("import")).toMatchObject({
    imported: 1,
    skipped: [{ reason: "It is a README or an index." }, { reason: "It is a template." }],
  });
  expect((await project.run("list")).memories).toMatchObject([
    {
      type: "decision",
      status: "active",
      content: "Use Kafka\nWe will use Kafka.\nWhy: The queue lost jobs.\nSee docs/adr/0001-use-kafka.md",
    },
  ]);
});

test.each([
  [record("A", "✅ **Accepted** (lazy consensus)"), "active"],
  [record("A", "Proposed\n\nSupersedes nothing"), "candidate"],
  [record("A", "- 2024-01-01 Proposed\n- 2024-02-01 Accepted\n- 2025-01-01 Deprecated"), "deprecated"],
  [record("A", "Partly superseded"), "active"],
  [record("A", 'Accepted\n\n> Valid statuses: "Proposed", "Rejected", "Superseded by ADRzzz"'), "active"],
  [record("A", "<adr-status status='rejected'></adr-status>"), "deprecated"],
  ...[
    "Accepted\n\nSuperseded by: none",
    "Accepted\n\nSuperseded by: —",
    "Accepted. May be superseded by ADR-0004 later.",
    "Accepted, not superseded",
    "Accepted\n\nThe old config was removed in March.",
    "Accepted\n\nRemoved the old config.\n\nProposed by: Ann",
    "- [x] Accepted\n- [ ] Deprecated",
    "~~Proposed~~ Accepted",
    "Proposed → Accepted",
    "Accepted (2023-01-01)\n\nDiscussed in the open architecture forum.",
    "Superseded by ADR-0009 for internal services only",
  ].map((status) => [record("A", status), "active"]),
  [record("A", "- 2024-05-01 Deprecated\n- 2022-01-01 Accepted"), "deprecated"],
  [record("A", "- 1 May 2024: Deprecated\n- 3 June 2022: Accepted"), "deprecated"],
  [record("A", "Accepted, later superseded by ADR-0009"), "deprecated"],
  [record("A", "Accepted (lazy consensus) & removed"), "deprecated"],
  [record("A", "Mulling it over"), "candidate"],
  ["---\nstatus: on hold\n---\n# A\n## Decision Outcome\nWait.", "candidate"],
  ["# A\n\n- Status: Superceded\n\n## Decision\nWait.", "deprecated"],
  ["# A\n\n| Status | Rejected |\n|--|--|\n| Date | 2024-01-01 |\n\n## Decision\nWait.", "deprecated"],
  ["# ADR-1: Modulare Architektur\n## Status\nAkzeptiert\n## Entscheidung\nWir teilen auf.", "active"],
])("the status of %j is %s", async (text, status) => {
  const project = new Project().write(folder({ "1-a": text }));
  await project.run("import");
  expect(await states(project)).toEqual([`1-a ${status}`]);
});

test("supersessions become chains, whichever side states them, and none is guessed", async () => {
  const project = new Project().write(
    folder({
      "01-a": record("A", "Superseded by [2. B](02-b.md)"),
      "02-b": record("B", "Accepted"),
      "03-c": record("C", "Accepted", "\n## Links\n\n- Supersedes ADR-0002\n"),
      "04-d": record("D", "Superseded by ADR005"),
      "05-e": record("E", "Accepted\n\nPartially supersedes [3](03-c.md)"),
      "05-f": record("F", "Proposed\n\nSupersedes [3](03-c.md)"),
      "06-g": record("G", "Superseded by [3. Something else entirely](03-gone.md)"),
      "07-h": record("H", "Accepted\n\nAmended by [3](03-c.md)", "\nIn a way this supersedes ADR 3.\n"),
    }),
  );
  const { notes } = await project.run("import");
  expect(await states(project)).toEqual([
    ...["01-a deprecated 02-b", "02-b deprecated 03-c", "03-c active", "04-d deprecated"],
    ...["05-e active", "05-f candidate", "06-g deprecated", "07-h active"],
  ]);
  expect(notes.map(({ note }) => note)).toEqual([
    expect.stringMatching(/ambiguous: 05-e.md or 05-f.md/),
    expect.stringMatching(/matches no record/),
  ]);
  expect((await project.run("import")).changes).toEqual([]);
  expect((await project.run("import", "docs/adr/02-b.md")).changes).toEqual([]);
});

test.each([
  ["Accepted\n\nSupersedes:\n\n- [ADR-0001](0001-a.md)\n- [ADR-0002](0002-b.md)", "", ["0001-a", "0002-b"]],
  ["Accepted", "\n| Field | Value |\n|-|-|\n| Supersedes | [ADR-0002](0002-b.md) |", ["0002-b"]],
  ["Supersedes [ADR-0002](0002-b.md) (see also [ADR-0001](0001-a.md))", "", ["0002-b"]],
  ["Accepted", "\n- Replaces 1 cron job with a queue", []],
  ["Accepted", "\n- Replaces the cron job from [ADR-0001](0001-a.md)", []],
  ["Accepted\n\nSupersedes RFC 1", "", []],
  ["Accepted\n\nSupersedes [RFC 1](../rfc/1.md)", "", []],
  ["Accepted\n\nSupersedes [ADR-0001](0001-a.md) for internal services only", "", []],
])("a record with the status %j and the end %j supersedes %j", async (status, more, superseded) => {
  const project = new Project().write(
    folder({
      "0001-a": record("A", "Accepted"),
      "0002-b": record("B", "Accepted"),
      "0003-c": record("C", status, more),
    }),
  );
  await project.run("import");
  expect((await states(project)).filter((state) => !state.endsWith("active"))).toEqual(
    superseded.map((name) => `${name} deprecated 0003-c`),
  );
});

test("a link that is only mentioned is no successor, and one that is no longer stated is noted", async () => {
  const status = "Superseded by [ADR-0003](3-c.md) (see also [ADR-0002](2-b.md))";
  const project = new Project().write(
    folder({ "1-a": record("A", status), "2-b": record("B", "Accepted"), "3-c": record("C", "Accepted") }),
  );
  await project.run("import");
  expect(await states(project)).toEqual(["1-a deprecated 3-c", "2-b active", "3-c active"]);
  expect((await project.run("import")).notes).toEqual([]);
  project.write(folder({ "1-a": record("A", "Accepted") }));
  expect((await project.run("import")).notes).toEqual([
    { path: "docs/adr/1-a.md", note: expect.stringMatching(/any longer that docs\/adr\/3-c.md supersedes/) },
  ]);
});

test("a record keeps the code that it announces, or says where it is", async () => {
  const decision = `Name hosts so:\n\n~~~\napp.internal\n~~~\n\nConfigure them so:\n\n~~~\n${"a = 1\n".repeat(30)}~~~`;
  const project = new Project().write(folder({ "1-a": `# Hosts\n## Decision\n${decision}` }));
  await project.run("import");
  expect(await project.listed()).toEqual([
    "Hosts\nName hosts so:\n```\napp.internal\n```\nConfigure them so:\n(See the code in the record.)\nSee docs/adr/1-a.md",
  ]);
});

test("a record's later status is followed, and two teammates' imports do not dispute", async () => {
  const project = Project.inGit(
    folder({ "1-a": record("A", "Accepted"), "2-b": record("B", "Proposed"), "3-c": record("C", "Accepted") }),
  );
  await project.run("import");
  project.write(folder({ "1-a": record("A", "Superseded by 2 and 3"), "2-b": record("B", "Accepted") }));
  await project.diverge(
    () => project.run("import"),
    () => project.run("import"),
  );
  expect(await states(project)).toEqual([expect.stringMatching(/^1-a deprecated \d/), "2-b active", "3-c active"]);
  expect((await project.run("review")).items).toEqual([]);
});
