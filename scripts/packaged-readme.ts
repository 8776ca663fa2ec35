// Writes the README of the VSIX. The Marketplace and the Extensions view resolve no relative link, and the project has
// no public address to make them absolute with. So pictures, and the parts about a checkout, are left out.
import { readFileSync, writeFileSync } from "node:fs";

const ABOUT_A_CHECKOUT = /^## (Install|Manual)\n/;
const START = "## Start\n\nOpen a repository, and run **Holdfast: Get Started** from the command palette.\n\n";

const text = readFileSync("README.md", "utf8")
  .split(/^(?=## )/m)
  .map((section) => (ABOUT_A_CHECKOUT.test(section) ? (section.startsWith("## Install") ? START : "") : section))
  .join("")
  .replace(/^!\[[^\]]*\]\((?!https:)[^)]*\)\n\n/gm, "")
  .replace(/\[([^\]]*)\]\((?!https:)[^)]*\)/g, "$1");
writeFileSync("dist/README.md", text);
