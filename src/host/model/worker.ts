import { parentPort, workerData, type MessagePort } from "node:worker_threads";
import { messageOf } from "../../core/errors";
import { loadEmbedder } from "./embedder";
import type { Answers, ModelThreadData, Question, Reply } from "./protocol";

// The model runs on this thread, one question at a time.

const { folders, port, answered } = workerData as ModelThreadData;
let embedder: ReturnType<typeof loadEmbedder> | undefined;
let queue = Promise.resolve();

async function answer(question: Question): Promise<Answers[keyof Answers]> {
  const embed = await (embedder ??= loadEmbedder(folders.embedder));
  return question.kind === "embed" ? embed(question.text) : true;
}

function serve(asker: MessagePort): void {
  asker.on("message", ({ id, ...question }: Question & { id: number }) => {
    queue = queue.then(async () => {
      const reply: Reply = await answer(question).then(
        (value) => ({ id, value }),
        (error: unknown) => ({ id, failure: messageOf(error) }),
      );
      asker.postMessage(reply);
      Atomics.add(answered, 0, 1);
      Atomics.notify(answered, 0);
    });
  });
}

serve(port);
if (parentPort) serve(parentPort);
