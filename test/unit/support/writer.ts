// Writes until it is killed, and prints each memory's text once its write is acknowledged.
import { writeSync } from "node:fs";
import { openSession } from "../../../src/host/session";

const [root, name] = process.argv.slice(2);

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
