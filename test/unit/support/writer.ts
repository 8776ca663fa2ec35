// Writes until it is killed, and prints each memory's text once its write is acknowledged.
import fs, { writeSync } from "node:fs";
import { openSession } from "../../../src/host/session";

const [root, name, crashPoint, crashAfter] = process.argv.slice(2);

// A kill from outside seldom lands inside a write, which takes a millisecond. So some lives end exactly there.
const die = () => process.kill(process.pid, "SIGKILL");
const { writeFileSync, renameSync } = fs;
let writes = 0;
const isDue = (point) => point === crashPoint && writes > Number(crashAfter);
fs.writeFileSync = (file, data, options) => {
  writes++;
  writeFileSync(file, isDue("mid-write") ? data.slice(0, data.length / 2) : data, options);
  if (isDue("mid-write") || isDue("before-rename")) die();
};
fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (isDue("after-rename")) die();
};

openSession({ root, source: "test" }).then((session) => {
  for (let index = 0; index < 100_000; index++) {
    const { memory } = session.perform("addMemory", {
      type: "gotcha",
      content: `${name} note ${index}`,
      private: index % 4 === 3,
    });
    writeSync(1, `${memory.content}\n`);
    if (index % 2 === 0) {
      const successor = session.perform("supersedeMemory", { oldId: memory.id, content: `${memory.content} again` });
      writeSync(1, `${successor.memory.content}\n`);
    }
    const failure = index % 5 === 1 && session.save();
    if (failure) throw failure;
  }
});
