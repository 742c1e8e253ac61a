// One request to Workers AI, through its binding. Its older models have shapes of their own; the newer have OpenAI's.
import { z } from "zod";
import { limitField, type ModelRequest, type Refusal, type Reply } from "./request.ts";

const TAKES_BARE_SCHEMA = /^@hf\/|llama|mistral/i;

/** The binding throws "code: words". These are the codes that stand for another status than 500. */
const CODES_BY_STATUS = {
  400: [3003, 3039, 5004],
  403: [3023, 3041, 5016, 5018],
  404: [3042, 5007],
  408: [3007, 3008],
  410: [5028],
  413: [3006],
  429: [3036, 3040],
};

const count = z.int().min(0).catch(0);
const message = z.object({
  content: z.unknown().optional(),
  reasoning: z.string().nullish(),
  reasoning_content: z.string().nullish(),
});
const answerShape = z.object({
  response: z.unknown().optional(),
  choices: z.array(z.object({ message, finish_reason: z.string().nullish() })).optional(),
  usage: z.object({ prompt_tokens: count, completion_tokens: count }).nullish(),
});

function formatField(name: string, { responseFormat: type, jsonSchema: schema }: ModelRequest): object {
  if (type !== "json_schema") return type === "text" ? {} : { response_format: { type } };
  return {
    response_format: { type, json_schema: TAKES_BARE_SCHEMA.test(name) ? schema : { name: "response", schema } },
  };
}

function toReply(answer: unknown, request: ModelRequest): Reply | Refusal {
  const { data } = answerShape.safeParse(answer);
  if (!data) return { status: 200, detail: "" };
  const [choice] = data.choices ?? [];
  // In JSON mode the older models' answer comes parsed.
  const content = choice?.message.content ?? data.response ?? "";
  const outputTokens = data.usage?.completion_tokens ?? 0;
  return {
    text: typeof content === "string" ? content : JSON.stringify(content),
    // Llama models give no finish reason.
    cutOff: choice?.finish_reason ? choice.finish_reason === "length" : outputTokens >= request.maxOutputTokens,
    hasReasoned: Boolean(choice?.message.reasoning || choice?.message.reasoning_content),
    inputTokens: data.usage?.prompt_tokens ?? 0,
    outputTokens,
  };
}

function toRefusal(error: unknown): Refusal {
  const detail = error instanceof Error ? error.message : "";
  const code = Number(/\b(\d{4}):/.exec(detail)?.[1]);
  const [status = 500] = Object.entries(CODES_BY_STATUS).find(([, codes]) => codes.includes(code)) ?? [];
  return { status: Number(status), detail };
}

export function sendToWorkersAi(binding: Ai, name: string, request: ModelRequest): Promise<Reply | Refusal> {
  const inputs = {
    messages: [{ role: "system", content: request.system }, ...request.messages],
    temperature: request.temperature,
    ...limitField(request),
    ...formatField(name, request),
  };
  return binding.run(name, inputs).then((answer) => toReply(answer, request), toRefusal);
}
