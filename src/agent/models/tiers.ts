// Which model serves a tier, from the settings alone.

import { TillerError } from "../../protocol/errors.ts";
import type { Tier } from "../../protocol/session.ts";
import { type EnvWith, setting } from "../../runtime/env.ts";

/** Workers AI documents JSON mode for this model. */
const WORKERS_AI = { name: "@cf/meta/llama-3.3-70b-instruct-fp8-fast", contextTokens: 24_000 };
const DEFAULT_CONTEXT_TOKENS = 16_384;
const MIN_CONTEXT_TOKENS = 2048;
const RESPONSE_FORMATS = ["json_schema", "json_object", "text"] as const;

export type ResponseFormat = (typeof RESPONSE_FORMATS)[number];
type Prefix = "MODEL" | "SOVEREIGN_MODEL";

export interface HttpEndpoint {
  baseUrl: string;
  apiKey?: string;
}

export interface ModelSettings {
  /** How this tier's settings begin, for messages. */
  prefix: Prefix;
  name: string;
  endpoint: HttpEndpoint | { binding: Ai };
  contextTokens: number;
  responseFormat: ResponseFormat;
}

function unavailable(message: string): TillerError {
  return new TillerError("inference_unavailable", message);
}

function prefixOf(tier: Tier): Prefix {
  return tier === "sovereign" ? "SOVEREIGN_MODEL" : "MODEL";
}

/** The sovereign tier never runs on Workers AI. */
function workersAi(env: EnvWith<"AI">, tier: Tier): Ai | undefined {
  return tier === "performance" && !setting(env, "MODEL_BASE_URL") ? env.AI : undefined;
}

/** Never throws, since calls that need no model size their work by it too; `requireModel` reports a bad value. */
export function contextTokens(env: EnvWith<"AI">, tier: Tier): number {
  const tokens = Number(setting(env, `${prefixOf(tier)}_CONTEXT_TOKENS`));
  if (Number.isInteger(tokens) && tokens >= MIN_CONTEXT_TOKENS) return tokens;
  return workersAi(env, tier) ? WORKERS_AI.contextTokens : DEFAULT_CONTEXT_TOKENS;
}

function readEndpoint(env: EnvWith<"AI">, tier: Tier): ModelSettings["endpoint"] {
  const binding = workersAi(env, tier);
  if (binding) return { binding };
  const prefix = prefixOf(tier);
  const baseUrl = setting(env, `${prefix}_BASE_URL`);
  if (!baseUrl) {
    throw unavailable(
      `This call needs a model, and the ${tier} tier has none. Set ${prefix}_BASE_URL and ${prefix}_NAME to an ` +
        `OpenAI-compatible endpoint, and ${prefix}_API_KEY if it takes a key.`,
    );
  }
  if (!/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? "")) {
    throw unavailable(`Set ${prefix}_BASE_URL to a full URL, such as "http://127.0.0.1:8080/v1".`);
  }
  return {
    baseUrl: baseUrl.replace(/(\/chat\/completions)?\/*$/, ""),
    apiKey: setting(env, `${prefix}_API_KEY`),
  };
}

/** Throws `inference_unavailable`, saying what to set, unless the tier has a model. It calls nothing. */
export function requireModel(env: EnvWith<"AI">, tier: Tier): ModelSettings {
  const prefix = prefixOf(tier);
  const endpoint = readEndpoint(env, tier);
  const tokens = contextTokens(env, tier);
  if (Number(setting(env, `${prefix}_CONTEXT_TOKENS`) ?? tokens) !== tokens) {
    throw unavailable(`Set ${prefix}_CONTEXT_TOKENS to a whole number of ${MIN_CONTEXT_TOKENS} or more.`);
  }
  const format = setting(env, `${prefix}_RESPONSE_FORMAT`)?.toLowerCase() ?? "json_schema";
  const responseFormat = RESPONSE_FORMATS.find((known) => known === format);
  if (!responseFormat) throw unavailable(`Set ${prefix}_RESPONSE_FORMAT to one of ${RESPONSE_FORMATS.join(", ")}.`);
  // A server that holds one model, as llama.cpp's does, takes any name.
  const name = setting(env, `${prefix}_NAME`) ?? ("binding" in endpoint ? WORKERS_AI.name : "default");
  return { prefix, name, endpoint, contextTokens: tokens, responseFormat };
}

export function findModel(env: EnvWith<"AI">, tier: Tier): ModelSettings | undefined {
  try {
    return requireModel(env, tier);
  } catch {
    return undefined;
  }
}
