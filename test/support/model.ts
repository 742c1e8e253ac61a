import { startSite } from "./site.ts";

export const MODEL_KEY = "sk-scripted-model-key-0123456789";

class HttpReply {
  constructor(status, body, headers) {
    Object.assign(this, { status, body, headers });
  }
}

/** A reply that is not a chat completion, such as `httpReply(429, "Slow down", { "retry-after": "7" })`. */
export const httpReply = (status, message = "Scripted failure", headers = {}) =>
  new HttpReply(status, typeof message === "string" ? { error: { message } } : message, headers);

const completion = (content, finish_reason, usage) => ({
  id: "scripted",
  choices: [{ index: 0, message: { role: "assistant", content }, finish_reason }],
  usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110, ...usage },
});

/** A reply that ran out of output tokens. */
export const cutOffReply = (text) => new HttpReply(200, completion(text, "length"), {});

/** A reply whose `usage` differs from the usual. */
export const countedReply = (value, usage) => new HttpReply(200, completion(JSON.stringify(value), "stop", usage), {});

/** Refuses what OpenAI's reasoning models refuse, and reasons for 6,000 tokens before it gives `answer(prompt)`. */
export const reasoningModel =
  (answer) =>
  (prompt, { body }) => {
    if ("max_tokens" in body)
      return httpReply(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    if ("temperature" in body) return httpReply(400, "Unsupported value: 'temperature' does not support 0.");
    if ("strict" in (body.response_format?.json_schema ?? {})) return httpReply(400, "Unknown parameter: 'strict'.");
    return body.max_completion_tokens > 6000 ? answer(prompt) : cutOffReply("");
  };

/** Cuts a long prompt to 4,096 tokens without a word, as Ollama does, and then gives `answer(what is left)`. */
export const cuttingModel =
  (answer) =>
  (prompt, { text }) =>
    countedReply(answer(prompt.slice(-4096 * 3)), { prompt_tokens: Math.min(4096, Math.ceil(text.length / 3)) });

/** A reply that never comes. */
export const noReply = () => new Promise(() => {});

/**
 * A scripted OpenAI-compatible server; pass `env` to the service. A reply is a string (sent as it is), another value
 * (sent as JSON), one of the above, or `(prompt, request) => reply`, which may be async. Each costs 100 input and 10
 * output tokens. `requests` holds `{prompt, system, text, body, headers}`: the user messages, the system message, and
 * both. With nothing scripted it answers 500. `prefix: "SOVEREIGN_MODEL"` serves the other tier.
 */
export async function startModel({ prefix = "MODEL" } = {}) {
  const requests = [];
  const queued = [];
  const unscripted = httpReply(500, "No reply was scripted");
  let standing = unscripted;

  const site = await startSite({
    "/v1/chat/completions": async ({ body: bodyText, headers }, response) => {
      const body = JSON.parse(bodyText);
      const textOf = (role) => body.messages.flatMap((message) => (message.role === role ? message.content : []));
      const [system, prompt] = [textOf("system").join("\n"), textOf("user").join("\n")];
      const request = { prompt, system, text: `${system}\n${prompt}`, body, headers };
      requests.push(request);
      let reply = queued.length > 0 ? queued.shift() : standing;
      try {
        if (typeof reply === "function") reply = await reply(prompt, request);
      } catch (error) {
        reply = httpReply(500, `The scripted reply threw: ${error}`);
      }
      if (!(reply instanceof HttpReply)) {
        reply = new HttpReply(200, completion(typeof reply === "string" ? reply : JSON.stringify(reply), "stop"), {});
      }
      response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
      response.end(JSON.stringify(reply.body));
    },
  });

  return {
    env: {
      [`${prefix}_BASE_URL`]: `${site.origin}/v1`,
      [`${prefix}_NAME`]: "scripted",
      [`${prefix}_API_KEY`]: MODEL_KEY,
    },
    requests,
    /** Sets the reply to every request for which none is queued. */
    reply(reply) {
      standing = reply;
    },
    /** Queues replies, each used once. */
    queue(...replies) {
      queued.push(...replies);
    },
    /** Forgets the requests and the script. */
    reset() {
      requests.length = 0;
      queued.length = 0;
      standing = unscripted;
    },
    stop: site.stop,
  };
}
