// A small workspace for the tests of following code.
import { mkdirSync, renameSync } from "node:fs";
import { formatAnchor } from "../../../src/core/model/anchors/anchor";

export const TOTAL =
  "export function total(prices) {\n  const sum = prices.reduce((a, b) => a + b, 0);\n  return Math.round(sum);\n}\n";
export const TAX = "export function tax(amount, rate) {\n  return amount * rate;\n}\n";
export const CART = `import { log } from "../log";\n\n${TOTAL}\n${TAX}`;
export const FILES = {
  "src/shop/cart.ts": CART,
  "src/shop/log.ts": "export const log = console.log;\n",
  "src/util.ts": "export const VERSION = 1;\n",
};

export const anchoredTo = (...anchors) => anchors.flatMap((anchor) => ["--anchor", anchor]);
export const show = (anchor) => `${anchor.state} ${formatAnchor(anchor)}`;
export const checked = async (project, ...options) => (await project.run("check", ...options)).anchors.map(show);
export const move = (project, from, to) => (
  mkdirSync(project.path(`${to}/..`), { recursive: true }),
  renameSync(project.path(from), project.path(to))
);
