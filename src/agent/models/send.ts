// One request to a model, through the AI SDK.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, generateText, type JSONSchema7, type LanguageModel, Output } from "ai";
import { createWorkersAI } from "workers-ai-provider";
import type { ModelSettings, ResponseFormat } from "./tiers.ts";

export interface Message {
  role: "user" | "assistant";
  content: string;
}

export interface ModelRequest {
  system: string;
  messages: Message[];
  jsonSchema: object;
  responseFormat: ResponseFormat;
  temperature?: number;
  maxOutputTokens?: number;
}

export interface Reply {
  text: string;
  /** The model ran out of output tokens. */
  cutOff: boolean;
  inputTokens: number;
  outputTokens: number;
}

export interface Refusal {
  /** Absent when no HTTP answer came. */
  status?: number;
  /** The server's own words, which may hold the model's key. */
  detail: string;
  retryAfterSeconds?: number;
}

function languageModel({ endpoint, name }: ModelSettings): LanguageModel {
  if ("binding" in endpoint) return createWorkersAI({ binding: endpoint.binding })(name);
  const { baseUrl: baseURL, apiKey } = endpoint;
  return createOpenAICompatible({ name: "tiller", baseURL, apiKey, supportsStructuredOutputs: true })(name);
}

/** Asks for JSON but takes the reply as text: the SDK's own parser refuses code fences and preambles. */
function outputFor({ responseFormat, jsonSchema }: ModelRequest): ReturnType<typeof Output.text> {
  if (responseFormat === "text") return Output.text();
  const schema = responseFormat === "json_schema" ? (jsonSchema as JSONSchema7) : undefined;
  return { ...Output.text(), responseFormat: Promise.resolve({ type: "json", schema }) };
}

/** For the binding's errors that its provider has no status for. Code 5028 is a retired model. */
function bindingStatus(detail: string): number {
  return /\b5028\b/.test(detail) ? 410 : 500;
}

function toRefusal(error: unknown, model: ModelSettings): Refusal {
  const detail = error instanceof Error ? error.message : "";
  // The SDK's other errors are about the content of an answer that did arrive.
  if (!APICallError.isInstance(error)) return { status: /^AI_/.test(String(error)) ? 200 : undefined, detail };
  const retryAfter = Number.parseFloat(error.responseHeaders?.["retry-after"] ?? "");
  return {
    status: error.statusCode ?? ("binding" in model.endpoint ? bindingStatus(detail) : undefined),
    detail: error.data ? detail : error.responseBody || detail,
    retryAfterSeconds: retryAfter >= 0 ? retryAfter : undefined,
  };
}

export async function send(model: ModelSettings, request: ModelRequest, signal: AbortSignal): Promise<Reply | Refusal> {
  try {
    const { text, finishReason, usage } = await generateText({
      model: languageModel(model),
      instructions: request.system,
      messages: request.messages,
      output: outputFor(request),
      temperature: request.temperature,
      maxOutputTokens: request.maxOutputTokens,
      // Strict mode refuses optional properties, and replies are validated here in any case.
      providerOptions: { openaiCompatible: { strictJsonSchema: false } },
      // The SDK's retries would go uncounted.
      maxRetries: 0,
      abortSignal: signal,
    });
    const tokens = (count = 0): number => Math.max(0, Math.round(count));
    return {
      text,
      cutOff: finishReason === "length",
      inputTokens: tokens(usage.inputTokens),
      outputTokens: tokens(usage.outputTokens),
    };
  } catch (error) {
    return toRefusal(error, model);
  }
}
