// A rule file of which two sections can move, and the code that they are about.
import { Project } from "./project";

export const API = `## The API (\`src/api/\`)

- Handlers return a problem document, as [the guide](docs/errors.md "Errors") and [our style](#style) say.
- Never call \`db.query\` in a handler, since the repository logs each query for the auditors.

\`\`\`md
[An example](left/alone.md)
\`\`\`
`;
export const STORAGE = `## Storage

- \`openPool\` in \`src/db/pool.ts\` holds ten connections, which is all that the provider's plan allows us.
- \`runMigration\` must run inside a transaction, since a half-made table stops the next start of the server.
`;
export const STYLE = "## Style\n\n- Prefer short functions, with names that say what they do for the caller.\n";
export const RULES = `# Shop\n\n## Workflow\n\n- Never push without permission.\n\n${API}\n${STORAGE}\n${STYLE}`;
export const [API_FILE, STORAGE_FILE] = ["the-api-src-api", "storage"].map(
  (name) => `agent-rules/${name}.instructions.md`,
);
export const CODE = {
  "docs/errors.md": "# Errors\n",
  "src/api/orders.ts": "export function listOrders() {}\n",
  "src/api/users.ts": "export function listUsers() {}\n",
  "src/db/pool.ts": "export function openPool() {}\n",
  "src/db/migrate.ts": "export function runMigration() {}\n",
  "src/ui/cart.ts": "export function showCart() {}\n",
  "src/ui/list.ts": "export function showList() {}\n",
};

export async function shop(rules: string | Buffer = RULES, name = "CLAUDE.md") {
  const project = Project.inGit({ ...CODE, [name]: rules });
  await project.run("import");
  project.commit();
  return project;
}

export const all = async (project) => (await project.run("list", "--limit", "1000")).memories;
export const ruleWith = async (project, words) => (await all(project)).find(({ content }) => content.includes(words));
export const essentials = async (project) => (await all(project)).map((memory) => ({ ...memory, ruleFile: undefined }));
export const slim = (project, ...options) => project.run("slim", "--yes", ...options);
