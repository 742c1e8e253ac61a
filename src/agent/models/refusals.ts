// What a model server's refusal means: a request worth sending differently, or an error for the caller.
import { TillerError } from "../../protocol/errors.ts";
import { cutText } from "../../protocol/tree.ts";
import type { ModelRequest, Refusal } from "./send.ts";
import type { ModelSettings } from "./tiers.ts";

const OVERFLOW = /context.{0,20}(length|size|window|limit)|too (long|large)|too many tokens/i;
const FORMAT_COMPLAINT = /response.?format|json.?(schema|mode|object)|grammar|structured output/i;
const DETAIL_CHARS = 200;
const DEFAULT_PAUSE_MS = 300;
const LONGEST_PAUSE_MS = 2000;

/** The prompt or the reply did not fit, so asking about less of the page may work. */
export class ModelOverflow extends TillerError {
  constructor(message: string) {
    super("inference_failed", message);
  }
}

export type Concessions = Partial<Pick<ModelRequest, "responseFormat" | "temperature" | "maxOutputTokens">>;

function isOverflow({ status = 0, detail }: Refusal): boolean {
  return status === 413 || (status >= 400 && status !== 429 && OVERFLOW.test(detail));
}

/** The optional parameter to give up, if the refusal may be about one. */
export function concession(request: ModelRequest, refusal: Refusal): Concessions | undefined {
  const { status = 0, detail } = refusal;
  if (status < 400 || isOverflow(refusal)) return undefined;
  const isBadRequest = status === 400 || status === 422;
  if (isBadRequest && request.temperature !== undefined && /temperature/.test(detail)) {
    return { temperature: undefined };
  }
  if (isBadRequest && request.maxOutputTokens !== undefined && /max_tokens/.test(detail)) {
    return { maxOutputTokens: undefined };
  }
  const mayBeFormat = isBadRequest || FORMAT_COMPLAINT.test(detail);
  return request.responseFormat !== "text" && mayBeFormat ? { responseFormat: "text" } : undefined;
}

/** How long to wait before one more try, if the server is only busy and will not be for long. */
export function pauseMs({ status = 0, retryAfterSeconds }: Refusal): number | undefined {
  const pause = retryAfterSeconds === undefined ? DEFAULT_PAUSE_MS : retryAfterSeconds * 1000;
  return [429, 502, 503].includes(status) && pause <= LONGEST_PAUSE_MS ? pause : undefined;
}

/** Callers are not the operator, so a message names settings and never their values. */
export function refusalError(refusal: Refusal, { prefix, endpoint }: ModelSettings): TillerError {
  const { status, detail } = refusal;
  const failed = (message: string, retry_after?: number): TillerError =>
    new TillerError("inference_failed", message, { model_status: status, retry_after });
  if (status === undefined) {
    return failed(`The model's server could not be reached. Check that it is running at ${prefix}_BASE_URL.`);
  }
  if (isOverflow(refusal)) {
    return new ModelOverflow(`The prompt does not fit the model. Set ${prefix}_CONTEXT_TOKENS to its context size.`);
  }
  if (status < 400) {
    return failed(`The model's server did not answer with a chat completion. Check ${prefix}_BASE_URL.`);
  }
  // These answers tend to quote part of the key.
  if (status === 401 || status === 403) {
    return failed(`The model's server refused the key (HTTP ${status}). Check ${prefix}_API_KEY.`);
  }
  if (status === 429) {
    const seconds = Math.ceil(refusal.retryAfterSeconds ?? 0) || 1;
    return failed(`The model is rate-limited (HTTP 429). Try again in ${seconds} s.`, seconds);
  }
  const apiKey = "apiKey" in endpoint && endpoint.apiKey;
  const words = cutText(apiKey ? detail.replaceAll(apiKey, "[key]") : detail, DETAIL_CHARS);
  const advice =
    status >= 500 ? "Try again shortly." : `Check ${prefix}_NAME, and ${prefix}_BASE_URL, which usually ends in /v1.`;
  return failed(`The model's server answered HTTP ${status}: ${JSON.stringify(words)}. ${advice}`);
}
