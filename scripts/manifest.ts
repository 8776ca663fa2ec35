// Writes what the editor reads from files and the code defines with zod: the agent tools, and the workflows' schema.
import { readFileSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { workflowSchema } from "../src/core/features/work/workflows";
import { toolManifest } from "../src/tools/tools";

const manifest = JSON.parse(readFileSync("package.json", "utf8")) as { contributes: Record<string, unknown> };
manifest.contributes.languageModelTools = toolManifest();
writeFileSync("package.json", `${JSON.stringify(manifest, null, 2)}\n`);

const schema = z.toJSONSchema(workflowSchema, { io: "input", target: "draft-7" });
writeFileSync("media/workflow.schema.json", `${JSON.stringify(schema, null, 2)}\n`);
