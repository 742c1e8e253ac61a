// One request to an OpenAI-compatible endpoint, through the AI SDK.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, generateText, type JSONSchema7, Output } from "ai";
import { retryAfterSeconds } from "../../runtime/retry-after.ts";
import { limitField, type ModelRequest, type Refusal, type Reply } from "./request.ts";
import type { HttpEndpoint } from "./tiers.ts";

/** Asks for JSON but takes the reply as text: the SDK's own parser refuses code fences and preambles. */
function outputFor({ responseFormat, jsonSchema }: ModelRequest): ReturnType<typeof Output.text> {
  if (responseFormat === "text") return Output.text();
  const schema = responseFormat === "json_schema" ? (jsonSchema as JSONSchema7) : undefined;
  return { ...Output.text(), responseFormat: Promise.resolve({ type: "json", schema }) };
}

function toRefusal(error: unknown): Refusal {
  const detail = error instanceof Error ? error.message : "";
  // The SDK's other errors are about the content of an answer that did arrive.
  if (!APICallError.isInstance(error)) return { status: /^AI_/.test(String(error)) ? 200 : undefined, detail };
  return {
    status: error.statusCode,
    detail: error.data ? detail : error.responseBody || detail,
    retryAfterSeconds: retryAfterSeconds(error.responseHeaders?.["retry-after"]),
  };
}

export async function sendOverHttp(
  { baseUrl: baseURL, apiKey }: HttpEndpoint,
  name: string,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<Reply | Refusal> {
  const provider = createOpenAICompatible({
    name: "tiller",
    baseURL,
    apiKey,
    supportsStructuredOutputs: true,
    transformRequestBody(body) {
      // Strict mode refuses optional properties, and some servers refuse the very word. Replies are validated here.
      delete body.response_format?.json_schema?.strict;
      return { ...body, ...limitField(request) };
    },
  });
  try {
    const { text, finishReason, usage, finalStep } = await generateText({
      model: provider(name),
      instructions: request.system,
      messages: request.messages,
      output: outputFor(request),
      temperature: request.temperature,
      // The SDK's retries know nothing of the call's deadline.
      maxRetries: 0,
      abortSignal: signal,
    });
    const tokens = (count = 0): number => Math.max(0, Math.round(count));
    return {
      text,
      cutOff: finishReason === "length",
      hasReasoned: Boolean(usage.outputTokenDetails.reasoningTokens || finalStep.reasoningText),
      inputTokens: tokens(usage.inputTokens),
      outputTokens: tokens(usage.outputTokens),
    };
  } catch (error) {
    return toRefusal(error);
  }
}
