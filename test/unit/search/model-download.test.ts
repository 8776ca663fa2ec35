import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { download } from "../../../src/host/model/download";
import { cacheFolder } from "../../../src/host/user/cache-folder";
import { Project } from "../support/project";

const BYTES = Buffer.alloc(100_000, "weights");
const sha256 = createHash("sha256").update(BYTES).digest("hex");
const MODEL = { name: "a/b", revision: "0123456789", files: [{ path: "onnx/model.onnx", size: BYTES.length, sha256 }] };

const whole = (response) => response.end(BYTES);
const cutShort = (response) => response.write(BYTES.subarray(0, 500), () => response.destroy());
const wrong = (response) => response.end(Buffer.alloc(BYTES.length));
const cached = () => new Project(cacheFolder()).files();

/** A hub that gives these answers in turn, and then the last again. */
async function hub(...answers) {
  const asked = [];
  const server = createServer((request, response) =>
    (answers[asked.push(request.url) - 1] ?? answers.at(-1))(response),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return asked;
}

test("a broken download is tried again, and a whole one is not repeated", async () => {
  const asked = await hub(cutShort, wrong, whole);
  const progress = [];
  const folder = await download(MODEL, { progress: (...step) => progress.push(step) });
  expect(readFileSync(join(folder, "onnx/model.onnx")).equals(BYTES)).toBe(true);
  expect(progress.at(-1)).toEqual([BYTES.length, BYTES.length]);
  await download(MODEL);
  expect(asked).toEqual(Array(3).fill("/a/b/resolve/0123456789/onnx/model.onnx"));
  expect(cached()).toHaveLength(1);
});

test.each([
  [wrong, "checksum"],
  [(response) => response.writeHead(404).end(), "answered 404"],
  [(response) => response.end(Buffer.concat([BYTES, BYTES])), "more than the file holds"],
])("a failure names its cause, and leaves nothing: %#", async (answer, cause) => {
  await hub(answer);
  await expect(download(MODEL)).rejects.toThrow(cause);
  expect(cached()).toEqual([]);
});

test("a cancelled download leaves nothing", async () => {
  await hub((response) => response.write(BYTES.subarray(0, 500)));
  const cancel = new AbortController();
  await expect(download(MODEL, { signal: cancel.signal, progress: () => cancel.abort() })).rejects.toThrow("cancelled");
  expect(cached()).toEqual([]);
});

test.each([
  ["3600", 1],
  [new Date(Date.now() + 3_600_000).toUTCString(), 1],
  ["0", 3],
])("Retry-After: %s decides whether to try again", async (wait, requests) => {
  const asked = await hub((response) => response.writeHead(429, { "retry-after": wait }).end());
  await expect(download(MODEL)).rejects.toThrow(requests === 1 ? /429, and asks to wait 3\d{3} seconds/ : /429$/);
  expect(asked).toHaveLength(requests);
});

test("the download goes through the proxy that the environment names", async () => {
  await hub(whole);
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    const target = connect(Number(url.split(":")[1]), "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    pipeline(socket, target, socket, () => undefined);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  vi.stubEnv("http_proxy", `http://127.0.0.1:${proxy.address().port}`);
  vi.stubEnv("no_proxy", "");
  await download(MODEL);
  expect(tunnels).toEqual([new URL(process.env.HF_ENDPOINT).host]);
});
