// Callbacks follow Standard Webhooks: the signature, what counts as delivered, and the retries.
import ipaddr from "ipaddr.js";
import { Webhook } from "standardwebhooks";
import { checkDestination } from "../../policy/destination.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { CallbackState, RunInfo } from "../../protocol/runs.ts";
import { flagSetting, type Settings } from "../../runtime/env.ts";
import { retryAfterSeconds } from "../../runtime/retry-after.ts";

export const CALLBACK_TIMEOUT_MS = 15_000;

const HOUR = 3600;
/** The pause after each failed attempt: about two days in all. */
const PAUSE_SECONDS = [1, 4, 15, 60, 300, 1800, 2 * HOUR, 6 * HOUR, 12 * HOUR, 24 * HOUR];

export interface CallbackAttempt {
  status?: number;
  /** Absent when it was delivered. */
  error?: string;
  isFinal?: boolean;
  retryAfterSeconds?: number;
}

export function newWebhookSecret(): string {
  return `whsec_${crypto.getRandomValues(new Uint8Array(32)).toBase64()}`;
}

/** A run's domain lists are for its browser, and do not apply here. */
export function callbackTarget(env: Settings, text: string): URL {
  const url = URL.parse(text);
  if (!url || url.protocol === "about:" || url.username || url.password) {
    throw new TillerError("invalid_request", "callback_url: expected a full https URL with no user name or password.");
  }
  const allowPrivateNetwork = flagSetting(env, "ALLOW_PRIVATE_NETWORK");
  const refusal = checkDestination(url, { allowPrivateNetwork });
  if (refusal) throw new TillerError("destination_refused", `callback_url: ${refusal.message}`, { risk: refusal.risk });
  const isAddress = url.hostname.startsWith("[") || ipaddr.isValid(url.hostname);
  if (isAddress && !(allowPrivateNetwork && flagSetting(env, "TILLER_LOCAL")))
    throw new TillerError("invalid_request", "callback_url: a Worker cannot call an IP address. Give a host name.");
  return url;
}

/** `question` numbers the one that a waiting run asks. */
export async function sendCallback(
  env: Settings,
  url: string,
  secret: string,
  run: RunInfo,
  question?: number,
): Promise<CallbackAttempt> {
  const { callback: _state, last_observation: _page, ...fields } = run;
  const body = JSON.stringify({
    type: `run.${run.status}`,
    timestamp: run.finished_at ?? new Date().toISOString(),
    ...fields,
  });
  const id = `msg_${run.id}${question === undefined ? "" : `_${question}`}`;
  const sentAt = new Date();
  const signal = AbortSignal.timeout(CALLBACK_TIMEOUT_MS);
  try {
    const response = await fetch(callbackTarget(env, url), {
      method: "POST",
      redirect: "manual",
      signal,
      headers: {
        "content-type": "application/json",
        "user-agent": "Tiller",
        "webhook-id": id,
        "webhook-timestamp": String(Math.floor(sentAt.getTime() / 1000)),
        "webhook-signature": new Webhook(secret).sign(id, sentAt, body),
      },
      body,
    });
    await response.body?.cancel();
    const { status } = response;
    if (response.ok) return { status };
    const error = `The receiver answered ${status}${status < 400 ? ", and redirects are not followed" : ""}.`;
    return {
      status,
      error,
      isFinal: status === 410,
      retryAfterSeconds: retryAfterSeconds(response.headers.get("retry-after")),
    };
  } catch (error) {
    if (error instanceof TillerError) return { error: error.message, isFinal: true };
    if (signal.aborted) return { error: `The receiver did not answer within ${CALLBACK_TIMEOUT_MS / 1000} s.` };
    return { error: "The receiver could not be reached, or dropped the connection." };
  }
}

/** `attempts` counts this attempt already. */
export function afterAttempt({ url, attempts }: CallbackState, attempt: CallbackAttempt, now: number): CallbackState {
  const tried = { url, attempts, last_status: attempt.status, last_error: attempt.error };
  if (!attempt.error) return { ...tried, state: "delivered" };
  const pause = PAUSE_SECONDS[attempts - 1];
  if (attempt.isFinal || pause === undefined) return { ...tried, state: "failed" };
  const seconds = Math.max(pause * (1 + Math.random() / 5), Math.min(attempt.retryAfterSeconds ?? 0, 24 * HOUR));
  return { ...tried, state: "pending", next_attempt_at: new Date(now + seconds * 1000).toISOString() };
}
