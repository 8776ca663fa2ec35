import { describe, expect, test } from "vitest";
import { splitRules } from "../../../src/core/analysis/rules/split";
import { gistOf } from "../../../src/core/base/text/heading";

/** ⏎ is a line end. */
function check(markdown: string, ...expected: string[]) {
  const pieces = splitRules(markdown.replaceAll("⏎", "\n"));
  const texts = pieces.map(({ heading, text }) => `${heading && `${heading} | `}${text}`.replaceAll("\n", "⏎"));
  expect(texts).toEqual(expected);
}

describe("a prohibition stays one", () => {
  test.each([
    ["You must not do any of the following.⏎⏎- Use raw SQL", "You must not do any of the following:⏎- Use raw SQL"],
    ["Things to avoid.⏎⏎- Use raw SQL", "Things to avoid: Use raw SQL"],
    ["Here is what you must never do:⏎⏎- Use raw SQL", "Here is what you must never do: Use raw SQL"],
    [
      "Never do these things. They break production:⏎⏎- Run migrations at startup",
      "Never do these things. They break production: Run migrations at startup",
    ],
    [
      "Avoid these in src/api/*.ts, e.g. in handlers:⏎⏎- Use raw SQL",
      "Avoid these in src/api/*.ts, e.g. in handlers: Use raw SQL",
    ],
    ["Never:⏎⏎- Use raw SQL⏎⏎* Commit to main", "Never: Use raw SQL", "Never: Commit to main"],
    ["<never>⏎- Commit secrets⏎</never>⏎- Use tabs", "Never | Commit secrets", "Use tabs"],
    ["<do_not>⏎## Git⏎- Commit secrets⏎</do_not>⏎<div>⏎- Use tabs⏎</div>", "Do not › Git | Commit secrets", "Use tabs"],
    [
      "# Don't⏎⏎## Error handling in services⏎⏎- Use bare except",
      "Don't › Error handling in services | Use bare except",
    ],
    [
      "## Anti-patterns⏎### Web⏎#### Api⏎##### Errors⏎- Use bare except",
      "Anti-patterns › Web › Api › Errors | Use bare except",
    ],
    [
      "**Never**⏎⏎**Git**⏎- Commit to main⏎⏎**Data**⏎- Use raw SQL⏎⏎**Always**⏎- Run the tests",
      "Never › Git | Commit to main",
      "Never › Data | Use raw SQL",
      "Always | Run the tests",
    ],
    [
      "## Work⏎Never do the following:⏎### Git⏎- Commit to main⏎## Style⏎- Use tabs",
      "Work › Never do the following › Git | Commit to main",
      "Style | Use tabs",
    ],
    ["- ~~Use moment~~ Use date-fns.⏎- ~~Use lodash for this.~~", "Use date-fns."],
  ])("%s", check);
});

describe("no rule is taken for boilerplate", () => {
  test.each([
    [
      "## Resources⏎- Always close file handles.⏎- [Guide](https://example.com)",
      "Resources | Always close file handles.",
    ],
    ["## Changelog⏎- Add an entry for every change.⏎- Add dark mode", "Changelog | Add an entry for every change."],
    ["## License⏎Released under the MIT terms.⏎⏎Never copy GPL code.", "License | Never copy GPL code."],
    ["You are not allowed to push to main.", "You are not allowed to push to main."],
    ["You are an expert. You are required to run the tests.", "You are required to run the tests."],
    ["You are an expert. You must run the tests.", "You must run the tests."],
    ["This file is generated; never edit it by hand.", "This file is generated; never edit it by hand."],
    [
      "## Old⏎The following rules apply only to the legacy module.⏎⏎- Use callbacks⏎### Tests⏎- Use mocha⏎## New⏎- Use promises",
      "Old › Applies only to the legacy module | Use callbacks",
      "Old › Applies only to the legacy module › Tests | Use mocha",
      "New | Use promises",
    ],
    ["- Coverage stays above 80%.", "Coverage stays above 80%."],
    ["- I want tabs in Makefiles", "I want tabs in Makefiles"],
    ["- Node.js: version 20 or later", "Node.js: version 20 or later"],
    [
      "## Project structure⏎- New endpoints go in the routes folder.⏎- `src/` - the code",
      "Project structure | - New endpoints go in the routes folder.",
    ],
    ["## Data structure choices⏎Queues are ring buffers.", "Data structure choices | Queues are ring buffers."],
    ["- Use arrays⏎⏎~~~js⏎const a = [1];⏎~~~", "Use arrays⏎```js⏎const a = [1];⏎```"],
  ])("%s", check);
});

describe("text is not corrupted", () => {
  test.each([
    "Never write `<br>` in JSX",
    "Use 2*3*4 workers",
    "Run it on **/*.ts and **/*.js",
    "Run it on src/**/*.ts, *.md and lib/*/test_*.py",
  ])("%s", (rule) => {
    check(`- ${rule}`, rule);
  });

  test("emphasis goes, and any space ends a list marker", () => {
    check("- Use **src/** and *only* **/api/users**", "Use src/ and only /api/users");
    check("-\u00a0Use tabs\n-\u00a0Run the tests", "Use tabs", "Run the tests");
  });
});

test.each([
  ["Style › Naming:\nUse full words.", "Use full words."],
  ["Don't › Error handling:\nUse bare except.", "Don't: Use bare except."],
  ["Tools › Package managers:\n- npm\n- pnpm", "Package managers: - npm\n- pnpm"],
  ["Count in cents\nAmounts are whole.\nSee adr/1.md", "Count in cents.\nAmounts are whole.\nSee adr/1.md"],
])("the gist of %j keeps its meaning", (content, gist) => {
  expect(gistOf(content)).toBe(gist);
});
