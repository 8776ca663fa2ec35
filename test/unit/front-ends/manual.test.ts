import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import manifest from "../../../package.json";
import { tourWorkspace } from "../../../scripts/editor/sample-workspace";
import { claudeIn } from "../support/hooks";
import { codeBlocks } from "../support/manual";
import { BUILT_CLI, Project, temporaryFolder } from "../support/project";

const GUIDES = ["start", "rules", "guards", "agents", "teams"].map((name) => `docs/${name}.md`);
const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

const commandsOf = (page) => codeBlocks(page, "sh").flatMap((block) => block.trim().split("\n"));

/** Runs a page's commands in order on the sample, as a person who takes each default and answers yes. */
function follow(page) {
  const [home, project] = [temporaryFolder(), new Project(tourWorkspace(temporaryFolder()))];
  writeFileSync(join(home, "holdfast"), `#!/bin/sh\nexec "${process.execPath}" "${BUILT_CLI}" "$@"\n`, { mode: 0o755 });
  const env = { ...process.env, HOME: home, USERPROFILE: home, PATH: home + delimiter + process.env.PATH };
  const commands = commandsOf(page).filter((command) => command.startsWith("holdfast "));
  expect(commands).not.toEqual([]);
  for (const command of commands) {
    const input = command.startsWith("holdfast suggest") ? "\n" : "y\n";
    const { status, stderr } = spawnSync("sh", ["-c", command], { cwd: project.root, env, input, encoding: "utf8" });
    expect(status, `${command}\n${stderr}`).toBe(command.endsWith("# exits 1") ? 1 : 0);
  }
  return project;
}

test.each(GUIDES)("the commands of %s work", follow);

test("the README's first commands lead to the denial that it shows", async () => {
  const project = follow("README.md");
  const denial = await claudeIn(project).write("src/api/refunds.ts", "console.log(order);\n");
  for (const part of codeBlocks("README.md", "text")[0].split(/ …|\n/)) expect(denial).toContain(part);
});

test("every other command is run by CI or by another test", () => {
  const others = ["README.md", ...GUIDES].flatMap(commandsOf).filter((command) => !command.startsWith("holdfast "));
  const tarball = `./holdfast-${manifest.version}.tgz`;
  expect(others).toEqual([
    ...["npm ci", "npm run package", "code --install-extension holdfast.vsix"],
    ...["npm pack", `npm install --global ${tarball}`, "npm start", "npm test"],
  ]);
});

test("each link leads to a file, and to a heading in it", () => {
  const parse = (page) => new MarkdownIt().parse(readFileSync(page, "utf8"), {});
  const headingsOf = (page) =>
    parse(page).flatMap(({ type }, place, all) =>
      type === "heading_open"
        ? all[place + 1].content
            .toLowerCase()
            .replace(/[^\w -]/g, "")
            .replaceAll(" ", "-")
        : [],
    );
  const broken = PAGES.flatMap((page) =>
    parse(page)
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
      .filter((link) => {
        const [name, heading] = link.split("#");
        const path = name ? join(dirname(page), name) : page;
        return !/^https?:/.test(link) && !(existsSync(path) && (!heading || headingsOf(path).includes(heading)));
      })
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
