export const RULE = "Handlers go through the repository.";

/** Adds a constraint with some options, and returns the command's result. */
export const guard = (project, ...options) => project.run("add", RULE, "--type", "constraint", ...options);

/** "path:line" for each violation that `check` finds. */
export async function places(project, ...options) {
  return (await project.run("check", ...options)).violations.map(({ path, line }) => `${path}:${line}`);
}
