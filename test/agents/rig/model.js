import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { encoderFor } from "./wire.js";

const SUBAGENT_PROMPT = "Do the delegated part.";
const COMPACTION = /create a detailed summary of the conversation|CONTEXT CHECKPOINT COMPACTION/;

/**
 * A model on loopback that answers with scripted steps, as calls of a client's tools. Returns its `url`, the `requests`
 * so far, the `steps` that are left, to which more may be added, and `close`.
 */
export async function startModel(client, { cwd, steps = [], watch = [] }) {
  const requests = [];
  const queues = { main: [...steps], subagent: [] };
  let spawnId;

  function toCall(step, id, tools) {
    const path = (p) => resolve(cwd, p);
    if (step.read) return client.read(path(step.read));
    if (step.edit) return client.edit(path(step.edit), step.from, step.to);
    if (step.write) return client.write(path(step.write), step.content);
    if (step.shell) return client.shell(step.shell);
    if (step.mcp) return client.mcp(step.server ?? "holdfast", step.mcp, step.input ?? {}, tools);
    if (step.tool) return { name: step.tool, input: step.input, namespace: step.namespace };
    if (!step.subagent) throw new Error(`Unknown step: ${JSON.stringify(step)}`);
    queues.subagent.push(...step.subagent);
    spawnId = id;
    return client.subagent(SUBAGENT_PROMPT);
  }

  // A request that offers no tools, or asks for a compaction summary, takes no step.
  function agentOf(raw, body) {
    const hasTools = body.tools?.length || raw.includes('"additional_tools"');
    if (!hasTools || COMPACTION.test(raw)) return "side";
    return raw.includes(SUBAGENT_PROMPT) && !raw.includes(spawnId) ? "subagent" : "main";
  }

  function nextTurn(agent, { tools }) {
    const id = `turn_${requests.length}`;
    const step = queues[agent]?.shift() ?? { say: "Done." };
    const turn = { id, tokens: step.tokens ?? 100 };
    if (step.say) return { ...turn, text: step.say };
    const calls = [step].flat().map((s, i) => ({ id: `call_${id}_${i}`, ...toCall(s, `call_${id}_${i}`, tools) }));
    return { ...turn, calls };
  }

  const server = createServer(async (req, res) => {
    const raw = await text(req);
    const path = req.url.split("?")[0];
    const encode = req.method === "POST" && encoderFor(path);
    if (!encode) return res.writeHead(404).end();
    const body = JSON.parse(raw);
    const agent = agentOf(raw, body);
    const contents = (p) => (existsSync(resolve(cwd, p)) ? readFileSync(resolve(cwd, p), "utf8") : null);
    requests.push({ agent, path, at: Date.now(), body, files: Object.fromEntries(watch.map((p) => [p, contents(p)])) });
    const [type, answer] = encode(nextTurn(agent, body), body);
    res.writeHead(200, { "content-type": type }).end(answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    steps: queues.main,
    close: () => server.close(),
  };
}
