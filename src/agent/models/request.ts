// What is sent to a model and what comes back, whichever kind of endpoint serves it.
import type { ResponseFormat } from "./tiers.ts";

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
  maxOutputTokens: number;
  /** What the endpoint calls that limit. With "none" it is not sent. */
  limitName: "max_tokens" | "max_completion_tokens" | "none";
}

export interface Reply {
  text: string;
  /** The model ran out of output tokens. */
  cutOff: boolean;
  /** The server says that some of them went on reasoning. */
  hasReasoned: boolean;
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

export function limitField({ limitName, maxOutputTokens }: ModelRequest): Record<string, number> {
  return limitName === "none" ? {} : { [limitName]: maxOutputTokens };
}
