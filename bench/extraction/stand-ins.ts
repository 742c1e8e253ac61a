// The saved pages and a model that says what it is told to, both on loopback.
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** Saved pages name outside hosts. */
const PAGE_HEADERS = {
  "content-type": "text/html; charset=utf-8",
  "content-encoding": "gzip",
  "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
};

export interface StandIns {
  env: Record<string, string>;
  /** Serves the gzipped file at this path and query, and gives its address. */
  serve(file: string, path: string): string;
  /** What the model answers from now on. It forgets the prompts. */
  answer(reply: unknown): void;
  prompts: string[];
  stop(): void;
}

export async function startStandIns(): Promise<StandIns> {
  const files = new Map<string, string>();
  const prompts: string[] = [];
  let reply: unknown;
  const server = http.createServer(async (request, response) => {
    const file = files.get(request.url ?? "");
    if (file) return void response.writeHead(200, PAGE_HEADERS).end(fs.readFileSync(file));
    if (request.method !== "POST") return void response.writeHead(404).end();
    const { messages } = (await json(request)) as { messages: { content: string }[] };
    prompts.push(messages.at(-1)?.content ?? "");
    const message = { role: "assistant", content: JSON.stringify(reply) };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ id: "told", choices: [{ index: 0, message, finish_reason: "stop" }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    env: { MODEL_BASE_URL: `${origin}/v1`, MODEL_NAME: "told", MODEL_API_KEY: "", MODEL_CONTEXT_TOKENS: "128000" },
    prompts,
    serve(file, path) {
      files.set(path, file);
      return origin + path;
    },
    answer(next) {
      reply = next;
      prompts.length = 0;
    },
    stop: () => server.close().closeAllConnections(),
  };
}
