// The other end of git-starter.ts. It ends when the test worker does.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import process from "node:process";
import { deserialize, serialize } from "node:v8";

process.on("exit", () => fs.rmSync(process.cwd(), { recursive: true }));
const [asked, answered] = [fs.openSync("asked", "r"), fs.openSync("answered", "w")];
for (const number = new Uint32Array(1); fs.readSync(asked, number) > 0; fs.writeSync(answered, number)) {
  const result = spawnSync(...deserialize(fs.readFileSync(`${number}`)));
  fs.writeFileSync(`${number}.result`, serialize(result));
}
