// What a model server's refusal means: a request worth sending differently, or an error for the caller.
import { TillerError } from "../../protocol/errors.ts";
import { cutText } from "../../protocol/tree.ts";
import type { ModelRequest, Refusal } from "./request.ts";
import type { ModelSettings } from "./tiers.ts";

const OVERFLOW = /context.{0,20}(length|size|window|limit)|too (long|large)|too many tokens/i;
const FORMAT_COMPLAINT = /response.?format|json.?(schema|mode|object)|grammar|structured output/i;
const DETAIL_CHARS = 200;
/** Such a complaint says nothing of the next question's schema. */
const OF_THIS_SCHEMA = /invalid schema|grammar|couldn't be met/i;
const LIMIT_TOO_HIGH = /max_(completion_)?tokens\W+is too large/i;
const OUT_OF_CREDIT = /insufficient.quota|exceeded your current quota|daily free allocation/i;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504, 529];
const MOST_RETRIES = 4;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 10_000;

/** The prompt or the reply did not fit, so asking about less of the page may work. */
export class ModelOverflow extends TillerError {
  constructor(message: string) {
    super("inference_failed", message);
  }
}

/** The server dropped a part of the prompt. `budgetChars` has shrunk to what it takes. */
export class PromptCut extends ModelOverflow {}

export type Concessions = Partial<Pick<ModelRequest, "responseFormat" | "temperature" | "limitName">>;

function isOverflow({ status = 0, detail }: Refusal): boolean {
  return status === 413 || (status >= 400 && status !== 429 && OVERFLOW.test(detail) && !LIMIT_TOO_HIGH.test(detail));
}

/** The optional parameter to give up, if the refusal may be about one. */
export function concession(request: ModelRequest, refusal: Refusal): Concessions | undefined {
  const { status = 0, detail } = refusal;
  if (status < 400 || isOverflow(refusal)) return undefined;
  const isBadRequest = status === 400 || status === 422;
  if (isBadRequest && request.temperature !== undefined && /temperature/.test(detail)) {
    return { temperature: undefined };
  }
  if (isBadRequest && request.limitName !== "none" && detail.includes(request.limitName)) {
    const wantsNewName = request.limitName === "max_tokens" && detail.includes("max_completion_tokens");
    return { limitName: wantsNewName ? "max_completion_tokens" : "none" };
  }
  const mayBeFormat = isBadRequest || FORMAT_COMPLAINT.test(detail);
  return request.responseFormat !== "text" && mayBeFormat ? { responseFormat: "text" } : undefined;
}

/** Whether the endpoint would refuse every request in this way, and not just this one. */
export function isHabit({ responseFormat }: Concessions, { detail }: Refusal): boolean {
  return !responseFormat || (FORMAT_COMPLAINT.test(detail) && !OF_THIS_SCHEMA.test(detail));
}

/** How long to wait before another try, if the trouble may pass soon. Calls that were refused together spread out. */
export function pauseMs(refusal: Refusal, retriesSoFar: number): number | undefined {
  const { status = 0, detail, retryAfterSeconds = 0 } = refusal;
  if (!PASSING_STATUSES.includes(status) || isOverflow(refusal) || OUT_OF_CREDIT.test(detail)) return undefined;
  const backOff = FIRST_PAUSE_MS * 2 ** retriesSoFar * (1 - Math.random() / 2);
  const pause = Math.max(backOff, retryAfterSeconds * 1000);
  return retriesSoFar < MOST_RETRIES && pause <= LONGEST_PAUSE_MS ? pause : undefined;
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
  if (OUT_OF_CREDIT.test(detail)) return failed(`The model's account has used up its quota (HTTP ${status}).`);
  if (status === 429) {
    const seconds = Math.ceil(refusal.retryAfterSeconds ?? 0) || 1;
    return failed(`The model is rate-limited (HTTP 429). Try again in ${seconds} s.`, seconds);
  }
  const apiKey = "apiKey" in endpoint && endpoint.apiKey;
  const words = cutText(apiKey ? detail.replaceAll(apiKey, "[key]") : detail, DETAIL_CHARS);
  const advice =
    status >= 500 || status === 408
      ? "Try again shortly."
      : `Check ${prefix}_NAME, and ${prefix}_BASE_URL, which usually ends in /v1.`;
  return failed(`The model's server answered HTTP ${status}: ${JSON.stringify(words)}. ${advice}`);
}
