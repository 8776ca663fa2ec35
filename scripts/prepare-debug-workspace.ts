// Gives F5 a fresh copy of the sample workspace, in a folder that git ignores.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "./editor/paths";
import { tourWorkspace } from "./editor/sample-workspace";

const folder = join(checkout, ".vscode-test/shop");
rmSync(folder, { recursive: true, force: true });
tourWorkspace(folder);
