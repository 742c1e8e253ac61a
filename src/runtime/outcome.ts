// Errors lose their class when they cross RPC, so Durable Objects return them as data.
import { type Failure, TillerError, toFailureData } from "../protocol/errors.ts";
import { logFault } from "./log.ts";

export type Outcome<Value> = { ok: true; value: Value } | { ok: false; failure: Failure };

/** The runtime marks the errors of an object that was reset, overloaded or out of reach. */
function hasFlag(error: unknown, flag: "retryable" | "overloaded" | "durableObjectReset"): boolean {
  return error instanceof Error && flag in error;
}

export function isOverloaded(error: unknown): boolean {
  return hasFlag(error, "overloaded");
}

export function wasReset(error: unknown): boolean {
  return !isOverloaded(error) && (hasFlag(error, "retryable") || hasFlag(error, "durableObjectReset"));
}

export function toFailure(error: unknown, requestId?: string): Failure {
  if (error instanceof TillerError) return toFailureData(error);
  logFault("fault", error, requestId);
  if (isOverloaded(error)) {
    const message = "Too many calls reached one session or account at once. Send fewer.";
    return { code: "unavailable", message, details: { retry_after: 10 } };
  }
  if (wasReset(error)) {
    const message =
      "The service restarted during this call, which may or may not have taken effect. Check before you repeat it.";
    return { code: "unavailable", message, details: { retry_after: 1 } };
  }
  return { code: "internal", message: "Tiller failed unexpectedly. Give the request id to the operator." };
}

/** For the failure of a call that takes steps. Where the session has not said, a refusal had no effect and a fault may have. */
export function withEffect(failure: Failure, cause?: unknown): Failure {
  const wasCutShort = wasReset(cause) || failure.code === "internal" || failure.code === "outcome_unknown";
  return { ...failure, details: { effect: wasCutShort ? "unknown" : "none", ...failure.details } };
}

export async function attempt<Value>(work: () => Value | Promise<Value>, requestId?: string): Promise<Outcome<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, failure: toFailure(error, requestId) };
  }
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if (outcome.ok) return outcome.value;
  throw new TillerError(outcome.failure.code, outcome.failure.message, outcome.failure.details);
}
